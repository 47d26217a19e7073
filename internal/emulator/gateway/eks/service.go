// Package eks serves the EKS API in moto's place. moto has no add-ons, access
// entries, Pod Identity or updates, and its clusters and node groups make
// nothing in EC2, so too little of it would remain under a patch.
package eks

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/drydock/drydock/internal/emulator/limitation"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// APIServer is the Kubernetes API server that a cluster is given.
type APIServer struct {
	URL string
	// CA is the certificate, in PEM, that signs the server's.
	CA []byte
}

// APIServers returns the server of a new cluster.
type APIServers func(ctx context.Context, region, cluster string) (APIServer, error)

// Service holds the clusters of one region. Every change but a Pod Identity association takes effect at once.
type Service struct {
	place   awsclient.Place
	servers APIServers
	account Account
	ledger  *unjudged.Ledger
	mux     *http.ServeMux
	plane   atomic.Pointer[DataPlane]

	mu               sync.Mutex
	clusters         map[string]*cluster
	followUps        []followUp
	associationDelay time.Duration
}

// New returns a service with no clusters.
func New(place awsclient.Place, servers APIServers, account Account, ledger *unjudged.Ledger) *Service {
	s := &Service{
		place: place, servers: servers, account: account, ledger: ledger,
		mux: http.NewServeMux(), clusters: map[string]*cluster{}, associationDelay: associationDelay,
	}
	s.routeClusters()
	s.routeUpdates()
	s.routeNodeGroups()
	s.routeCatalogue()
	s.routeInsights()
	s.routeAddons()
	s.routeAccess()
	s.routePodIdentity()
	s.routeTags()
	s.routeFargate()
	s.routeCapabilities()
	s.routeIdentityProviders()
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		asAPIError(limitation.New("the rehearsal's EKS does not implement %s %s", r.Method, r.URL.Path)).write(w)
	})
	return s
}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A caller that gives up must not leave half of a change behind.
	ctx := context.WithoutCancel(r.Context())
	followUps := s.serve(w, r.WithContext(ctx))
	if plane := s.plane.Load(); plane != nil {
		for _, one := range followUps {
			s.follow(ctx, *plane, one)
		}
	}
}

func (s *Service) serve(w http.ResponseWriter, r *http.Request) []followUp {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.followUps = nil
	s.mux.ServeHTTP(w, r)
	return s.followUps
}

// ClusterNames lists the clusters that exist.
func (s *Service) ClusterNames() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return names(s.clusters)
}

// none is the input or output of an operation that has no body.
type none struct{}

// route serves one operation, whose output is the value of key in the reply, or the whole reply if key is empty.
func route[In, Out any](s *Service, pattern, key string, operation func(*http.Request, In) (Out, error)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil && !errors.Is(err, io.EOF) {
			invalidParameter("%v", err).write(w)
			return
		}
		out, err := operation(r, in)
		if err != nil {
			asAPIError(err).write(w)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if key == "" {
			_ = json.NewEncoder(w).Encode(out) // fails only if the caller has gone
			return
		}
		_ = json.NewEncoder(w).Encode(map[string]Out{key: out})
	})
}

// routeIn serves an operation on the cluster that the path names.
func routeIn[In, Out any](s *Service, method, path, key string, operation func(*cluster, *http.Request, In) (Out, error)) {
	route(s, method+" /clusters/{cluster}"+path, key, func(r *http.Request, in In) (out Out, err error) {
		c, err := find(s.clusters, "cluster", r.PathValue("cluster"))
		if err != nil {
			return out, err
		}
		return operation(c, r, in)
	})
}

func find[T any](all map[string]*T, kind, name string) (*T, error) {
	if found, ok := all[name]; ok {
		return found, nil
	}
	return nil, notFound("No %s found for name: %s.", kind, name)
}

// names is never nil, since a list in a reply must not be null.
func names[T any](all map[string]T) []string {
	return append([]string{}, slices.Sorted(maps.Keys(all))...)
}

// sorted lists the values by their names, and is never nil either.
func sorted[T any](all map[string]T) []T {
	values := []T{}
	for _, name := range names(all) {
		values = append(values, all[name])
	}
	return values
}

func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // documented never to fail
	return hex.EncodeToString(id[:])
}

func now() int64 { return time.Now().Unix() }

const statusActive = "ACTIVE"
