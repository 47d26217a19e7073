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
	"sync/atomic"
	"time"

	"k8s.io/client-go/metadata"

	"github.com/drydock/drydock/internal/emulator/admission"
	"github.com/drydock/drydock/internal/emulator/gateway"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/sys/clientset"
)

// Simulator is the gateway.DataPlane of one cluster.
type Simulator struct {
	AWS        *awsclient.Clients
	Gateway    *gateway.Gateway
	Kubernetes clientset.Interface
	Metadata   metadata.Interface
	Webhooks   *admission.Server
	Place      awsclient.Place
	Cluster    string
	// Patience is how long the deploy must have been idle before a group or an add-on fails. With none, it fails at once.
	Patience time.Duration
	// Log gets the errors of Run. Most are races with a deploy, gone at the next round.
	Log io.Writer

	mu sync.Mutex
	// machines holds what each Auto Scaling group was last launched with.
	machines map[string]*machine
	// interfaces holds the reach.Host of each Node, and mounts the mount of each pod. A webhook
	// reads them without mu, since it may be called for a change that is made with mu held.
	interfaces, mounts sync.Map
	// launched holds the poolMachine of each Node of a pool that has a class. Only Run uses it.
	launched map[string]poolMachine
	// started counts the pods.
	started atomic.Uint32
}

// Run keeps the cluster's pods, volumes, Services and namespaces up to date until ctx ends.
func (s *Simulator) Run(ctx context.Context) {
	rounds := time.NewTicker(500 * time.Millisecond)
	defer rounds.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-rounds.C:
		}
		if err := errors.Join(s.Webhooks.InjectAuthority(ctx), s.syncLaunched(ctx), s.syncOnDemand(ctx), s.syncPods(ctx), s.syncVolumes(ctx), s.syncLoadBalancers(ctx), s.syncNamespaces(ctx)); err != nil && ctx.Err() == nil {
			fmt.Fprintln(s.Log, time.Now().Format(time.TimeOnly), err)
		}
	}
}
