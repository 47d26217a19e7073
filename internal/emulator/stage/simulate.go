package stage

import (
	"context"

	"github.com/drydock/drydock/internal/emulator/simulator"
)

// Simulate gives the cluster of that name its nodes, pods and volumes, until ctx ends.
func (s *Stage) Simulate(ctx context.Context, cluster string) (*simulator.Simulator, error) {
	log, err := s.OpenLog("simulator")
	if err != nil {
		return nil, err
	}
	machines := &simulator.Simulator{AWS: s.AWS, Gateway: s.Gateway, Kubernetes: s.Kubernetes, Webhooks: s.webhooks, Place: s.Place, Cluster: cluster, Log: log}
	s.Gateway.Attach(machines)
	s.webhooks.Attach(machines)
	go machines.Run(ctx)
	return machines, nil
}
