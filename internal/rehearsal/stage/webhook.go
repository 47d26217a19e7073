package stage

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	authentication "k8s.io/api/authentication/v1"
)

// tokenWebhook tells the API server whose a token is, as EKS's authenticator
// does. Whoever holds a good one is an administrator: access entries are not consulted.
type tokenWebhook struct {
	authenticate func(ctx context.Context, token string) (principal string, err error)
	log          io.Writer
}

func (h tokenWebhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review authentication.TokenReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	review.Status = authentication.TokenReviewStatus{}
	if principal, err := h.authenticate(r.Context(), review.Spec.Token); err != nil {
		fmt.Fprintln(h.log, "a Kubernetes token was refused:", err)
	} else {
		review.Status.Authenticated = true
		review.Status.User = authentication.UserInfo{Username: principal, Groups: []string{"system:masters"}}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review) // fails only if the caller has gone
}
