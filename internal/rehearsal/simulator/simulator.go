// Package simulator plays the parts of a cluster that need machines: kubelets,
// their pods and load balancers. Nothing is run.
package simulator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"k8s.io/client-go/kubernetes"

	"github.com/drydock/drydock/internal/awsclient"
)

// Simulator makes one cluster's Kubernetes objects follow its instances in AWS.
type Simulator struct {
	AWS        *awsclient.Clients
	Kubernetes kubernetes.Interface
	Cluster    string
	// Log gets the errors of Run. Most are races with a deploy, gone at the next round.
	Log io.Writer

	nodesMu sync.Mutex
}

// Run keeps the cluster up to date until ctx ends.
func (s *Simulator) Run(ctx context.Context) {
	// Nodes are looked at less often, since asking moto is dear.
	nodes, pods := time.NewTicker(3*time.Second), time.NewTicker(500*time.Millisecond)
	defer nodes.Stop()
	defer pods.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-nodes.C:
			err = s.SyncNodes(ctx)
		case <-pods.C:
			err = errors.Join(s.syncPods(ctx), s.syncLoadBalancers(ctx))
		}
		if err != nil && ctx.Err() == nil {
			fmt.Fprintln(s.Log, time.Now().Format(time.TimeOnly), err)
		}
	}
}
