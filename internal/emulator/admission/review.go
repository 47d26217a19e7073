package admission

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	admission "k8s.io/api/admission/v1"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// review admits. Anything else that the API server asks of a pod, such as a conversion or an aggregated API, is not served.
func (s *Server) review(call *http.Request) *http.Response {
	var review admission.AdmissionReview
	if json.NewDecoder(call.Body).Decode(&review) != nil || review.Kind != "AdmissionReview" || review.Request == nil {
		return response(http.StatusNotImplemented, "text/plain", []byte("no pod runs in a rehearsal"))
	}
	s.Unjudged.Add(unjudged.Webhook, "what %s%s would deny or change", call.Host, call.URL.Path)
	review.Request, review.Response = nil, &admission.AdmissionResponse{UID: review.Request.UID, Allowed: true}
	body, _ := json.Marshal(review) // it has just been decoded
	return response(http.StatusOK, "application/json", body)
}

func response(status int, contentType string, body []byte) *http.Response {
	return &http.Response{
		StatusCode: status, ProtoMajor: 1, ProtoMinor: 1, Close: true, Header: http.Header{"Content-Type": {contentType}},
		ContentLength: int64(len(body)), Body: io.NopCloser(bytes.NewReader(body)),
	}
}
