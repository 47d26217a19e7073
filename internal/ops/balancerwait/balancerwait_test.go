package balancerwait

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

const (
	leavingService = `{"metadata":{"namespace":"apps","name":"web","deletionTimestamp":"2026-01-01T00:00:00Z","finalizers":["service.k8s.aws/resources"]}}`
	bystanders     = `{"metadata":{"name":"live","finalizers":["service.k8s.aws/resources"]}},
		{"metadata":{"name":"stuck","deletionTimestamp":"2026-01-01T00:00:00Z","finalizers":["example.com/other"]}}`
)

// cluster serves Services and no other kind. It gives services the number of the look, and fails that look if they are empty.
func cluster(t *testing.T, services func(look int32) string) metadata.Interface {
	var looks atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("it sent %s %s", r.Method, r.URL)
		}
		if r.URL.Path != "/api/v1/services" {
			http.NotFound(w, r)
			return
		}
		items := services(looks.Add(1))
		if items == "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"apiVersion":"meta.k8s.io/v1","kind":"PartialObjectMetadataList","items":[%s]}`, items)
	}))
	t.Cleanup(server.Close)
	return metadata.NewForConfigOrDie(&rest.Config{Host: server.URL, QPS: -1})
}

func TestWaitsOnlyForBalancersThatAreLeaving(t *testing.T) {
	replies := []string{leavingService, "", leavingService + "," + bystanders, bystanders}
	var last atomic.Int32
	var out strings.Builder
	err := Wait(t.Context(), cluster(t, func(look int32) string { last.Store(look); return replies[look-1] }), 0, &out)
	if err != nil || last.Load() != 4 || out.String() != "Waiting for the load balancers of services apps/web\n" {
		t.Errorf("after %d looks: %v, %q", last.Load(), err, out.String())
	}
}

func TestGivesUpOnAClusterThatDoesNotAnswer(t *testing.T) {
	if err := Wait(t.Context(), cluster(t, func(int32) string { return "" }), 0, io.Discard); err == nil || !strings.Contains(err.Error(), "cannot ask Kubernetes") {
		t.Errorf("got %v", err)
	}
}

func TestNamesWhatItStoppedWaitingFor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := Wait(ctx, cluster(t, func(look int32) string {
		if look == 2 {
			cancel()
		}
		return leavingService
	}), 0, io.Discard)
	if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "apps/web") {
		t.Errorf("got %v", err)
	}
}
