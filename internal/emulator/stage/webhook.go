package stage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	authentication "k8s.io/api/authentication/v1"

	"github.com/drydock/drydock/internal/emulator/gateway"
)

// tokenWebhook tells the API server whose a token is, as EKS's authenticator does.
type tokenWebhook struct {
	stage   *Stage
	cluster *Cluster
}

// TakeLockout returns, and forgets, the last refusal of a good token whose principal the cluster does not admit.
func (s *Stage) TakeLockout() error {
	if refusal := s.lockout.Swap(nil); refusal != nil {
		return refusal
	}
	return nil
}

func (h tokenWebhook) identify(ctx context.Context, token string) (gateway.Identity, error) {
	own := h.stage.snapshot(h.cluster)
	region := h.stage.Gateway.In(cmp.Or(own.Region, h.stage.Place.Region))
	cluster, principal, err := region.Authenticate(ctx, token)
	if err != nil {
		return gateway.Identity{}, err
	}
	if own.Name != "" && cluster != own.Name {
		return gateway.Identity{}, fmt.Errorf("the token is for the cluster %s, and was sent to %s", cluster, own.Name)
	}
	identity, err := region.Identify(ctx, own.Kubernetes, cluster, principal)
	if refusal, refused := errors.AsType[*gateway.NotAdmittedError](err); refused {
		h.stage.lockout.Store(refusal)
	}
	identity.Username = cmp.Or(identity.Username, principal)
	return identity, err
}

func (h tokenWebhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review authentication.TokenReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	review.Status = authentication.TokenReviewStatus{}
	if identity, err := h.identify(r.Context(), review.Spec.Token); err != nil {
		fmt.Fprintln(h.stage.calls, "a Kubernetes token was refused:", err)
	} else {
		review.Status.Authenticated = true
		review.Status.User = authentication.UserInfo{Username: identity.Username, Groups: identity.Groups}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review) // fails only if the caller has gone
}
