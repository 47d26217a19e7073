package stage

import (
	"context"
	"slices"
	"sync"

	"github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/simulator"
)

// Cluster is a control plane, and the EKS cluster that has been given it. It outlives that cluster's deletion.
type Cluster struct {
	// Name and Region are empty while it is spare, or shared by all clusters.
	Name, Region string
	*controlPlane

	simulator *simulator.Simulator
}

// Server returns the endpoint and its certificate authority.
func (c *Cluster) Server() eks.APIServer {
	return eks.APIServer{URL: c.url(), CA: c.identity.certificate}
}

type clusters struct {
	// starting lets one cluster at a time be given its server.
	starting sync.Mutex
	// simulate is set by SimulateAll. Until then all clusters share one server.
	simulate func(*Cluster) error

	mu  sync.Mutex
	all []*Cluster
}

// Clusters lists those that have been created since SimulateAll.
func (s *Stage) Clusters() (named []*Cluster) {
	s.clusters.mu.Lock()
	defer s.clusters.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.clusters.all), func(c *Cluster) bool { return c.simulator == nil })
}

// snapshot copies a cluster that may be being given its name.
func (s *Stage) snapshot(c *Cluster) Cluster {
	s.clusters.mu.Lock()
	defer s.clusters.mu.Unlock()
	return *c
}

func (s *Stage) addCluster(ctx context.Context) (*Cluster, error) {
	plane, err := s.startControlPlane(ctx, len(s.clusters.all)+1)
	if err != nil {
		return nil, err
	}
	c := &Cluster{controlPlane: plane}
	if err := c.admitViewers(ctx); err != nil {
		return nil, err
	}
	s.serve(plane.authenticator, tokenWebhook{s, c})
	s.Proxy.apiServers.Store(plane.apiServer.String(), true)
	s.clusters.mu.Lock()
	defer s.clusters.mu.Unlock()
	s.clusters.all = append(s.clusters.all, c)
	return c, nil
}

// apiServerOf returns the server of a cluster that is being created, and starts one if none is spare.
func (s *Stage) apiServerOf(ctx context.Context, region, name string) (server eks.APIServer, err error) {
	s.clusters.starting.Lock()
	defer s.clusters.starting.Unlock()
	var c *Cluster
	if i := slices.IndexFunc(s.clusters.all, func(c *Cluster) bool { return c.Name == "" || c.Name == name && c.Region == region }); i >= 0 {
		c = s.clusters.all[i]
	} else if c, err = s.addCluster(ctx); err != nil {
		return server, err
	}
	if s.clusters.simulate != nil && c.Name == "" {
		s.clusters.mu.Lock()
		defer s.clusters.mu.Unlock()
		c.Name, c.Region = name, region
		err = s.clusters.simulate(c)
	}
	return c.Server(), err
}
