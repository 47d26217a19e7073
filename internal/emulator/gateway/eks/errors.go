package eks

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/drydock/drydock/internal/emulator/limitation"
)

// apiError is a refusal under one of the codes in EKS's service model.
type apiError struct {
	status  int
	code    string
	Message string `json:"message"`
}

func (e *apiError) Error() string { return e.code + ": " + e.Message }

func (e *apiError) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Amzn-Errortype", e.code)
	w.WriteHeader(e.status)
	_ = json.NewEncoder(w).Encode(e) // fails only if the caller has gone
}

// asAPIError passes on the other services' refusals, such as of a subnet that does not exist.
func asAPIError(err error) *apiError {
	if known, ok := errors.AsType[*apiError](err); ok {
		return known
	}
	if lacking, ok := limitation.Find(err.Error()); ok {
		return &apiError{http.StatusBadRequest, limitation.Code, lacking.What}
	}
	return invalidParameter("%v", err)
}

func notFound(format string, args ...any) *apiError {
	return &apiError{http.StatusNotFound, "ResourceNotFoundException", fmt.Sprintf(format, args...)}
}

func inUse(format string, args ...any) *apiError {
	return &apiError{http.StatusConflict, "ResourceInUseException", fmt.Sprintf(format, args...)}
}

func invalidParameter(format string, args ...any) *apiError {
	return &apiError{http.StatusBadRequest, "InvalidParameterException", fmt.Sprintf(format, args...)}
}

func invalidRequest(format string, args ...any) *apiError {
	return &apiError{http.StatusBadRequest, "InvalidRequestException", fmt.Sprintf(format, args...)}
}
