package stage

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/drydock/drydock/internal/emulator/simulator"
)

// Simulate gives the cluster of that name, in the stage's region, its nodes, pods and volumes, until ctx ends.
// A group or an add-on that cannot work when it is created fails at once.
func (s *Stage) Simulate(ctx context.Context, cluster string) (*simulator.Simulator, error) {
	if s.Kubernetes == nil {
		return nil, errors.New("a stage with Kubernetes on demand has no cluster to simulate yet; use SimulateAll")
	}
	machines, err := s.simulate(ctx, &Cluster{Name: cluster, Region: s.Place.Region, controlPlane: s.clusters.all[0].controlPlane}, 0)
	if err == nil {
		s.Gateway.Attach(machines)
	}
	return machines, err
}

// patience covers the pause between one resource's end and the start of the next.
const patience = 8 * time.Second

// SimulateAll gives each cluster that is created from now on, of any name and region, an API server and a simulator
// of its own. As on AWS, a group or an add-on waits for what it lacks, for as long as the deploy does anything else.
func (s *Stage) SimulateAll(ctx context.Context) {
	s.clusters.starting.Lock()
	defer s.clusters.starting.Unlock()
	fleets := map[string]simulator.Fleet{}
	s.clusters.simulate = func(c *Cluster) (err error) {
		if c.simulator, err = s.simulate(ctx, c, patience); err == nil {
			fleets[c.Region] = append(slices.Clip(fleets[c.Region]), c.simulator)
			s.Gateway.In(c.Region).Attach(fleets[c.Region])
		}
		return err
	}
}

func (s *Stage) simulate(ctx context.Context, c *Cluster, patience time.Duration) (*simulator.Simulator, error) {
	log, err := s.OpenLog(numbered("simulator", c.number))
	if err != nil {
		return nil, err
	}
	place := s.Place
	place.Region = c.Region
	machines := &simulator.Simulator{
		AWS: s.In(c.Region), Gateway: s.Gateway.In(c.Region), Kubernetes: c.Kubernetes, Metadata: c.metadata, Webhooks: c.webhooks,
		Place: place, Cluster: c.Name, Patience: patience, Log: log,
	}
	c.webhooks.Attach(machines)
	go machines.Run(ctx)
	return machines, nil
}

// waiter matches the address of a resource that may be waiting for nodes or pods.
var waiter = regexp.MustCompile(`(^|\.)(aws_eks_node_group|aws_eks_addon|aws_autoscaling_group|helm_release|kubernetes_\w+|kubectl_\w+)\.[\w-]+(\[.*\])?$`)

// NoteWork takes the addresses of the resources that the engine is working on. While one is not
// itself a waiter, such as a time_sleep, groups and add-ons go on waiting for what they lack.
func (s *Stage) NoteWork(addresses []string) {
	if slices.ContainsFunc(addresses, func(address string) bool { return !waiter.MatchString(address) }) {
		s.Gateway.Activity.Note()
	}
}

// Stalls lists those of all clusters.
func (s *Stage) Stalls(ctx context.Context) ([]simulator.Stall, error) {
	return ofAll(ctx, s, (*simulator.Simulator).Stalls)
}

// StalledWorkloads lists those of all clusters.
func (s *Stage) StalledWorkloads(ctx context.Context) ([]simulator.Stall, error) {
	return ofAll(ctx, s, (*simulator.Simulator).StalledWorkloads)
}

// Judge says what would not work in the clusters as they now are, though every call was accepted.
func (s *Stage) Judge(ctx context.Context) ([]simulator.Fault, error) {
	return ofAll(ctx, s, (*simulator.Simulator).Judge)
}

func ofAll[T any](ctx context.Context, s *Stage, list func(*simulator.Simulator, context.Context) ([]T, error)) (all []T, _ error) {
	for _, c := range s.Clusters() {
		more, err := list(c.simulator, ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}
