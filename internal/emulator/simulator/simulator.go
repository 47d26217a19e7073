// Package simulator plays the parts of a cluster that need machines: kubelets,
// their pods, add-ons, volumes and load balancers. Nothing is run. Whether a
// machine would work is judged by what the AWS and Kubernetes APIs hold.
package simulator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"k8s.io/client-go/kubernetes"

	"github.com/drydock/drydock/internal/emulator/gateway"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Simulator is the gateway.DataPlane of one cluster.
type Simulator struct {
	AWS        *awsclient.Clients
	Gateway    *gateway.Gateway
	Kubernetes kubernetes.Interface
	Cluster    string
	// Log gets the errors of Run. Most are races with a deploy, gone at the next round.
	Log io.Writer

	mu sync.Mutex
	// machines holds what each Auto Scaling group was last launched with.
	machines map[string]*machine
}

// Run keeps the cluster's pods, volumes and Services up to date until ctx ends.
func (s *Simulator) Run(ctx context.Context) {
	rounds := time.NewTicker(500 * time.Millisecond)
	defer rounds.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-rounds.C:
		}
		if err := errors.Join(s.syncPods(ctx), s.syncVolumes(ctx), s.syncLoadBalancers(ctx)); err != nil && ctx.Err() == nil {
			fmt.Fprintln(s.Log, time.Now().Format(time.TimeOnly), err)
		}
	}
}
