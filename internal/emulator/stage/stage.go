// Package stage runs the local services that stand in for AWS and EKS's
// control planes, and makes an environment from which nothing else can be reached.
package stage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"golang.org/x/sync/errgroup"

	"github.com/drydock/drydock/internal/emulator/gateway"
	"github.com/drydock/drydock/internal/emulator/leanschema"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/sys/clientset"
	"github.com/drydock/drydock/internal/sys/tools"
)

// Options describe the account to stand in for.
type Options struct {
	// Dir is an empty folder for everything that the stage writes.
	Dir string
	// Tools holds the servers and the engine.
	Tools *tools.Toolbox
	Place awsclient.Place
	// Profile is an AWS profile to define beside the default one.
	Profile string
	// Engine is the value for TERRAFORM_BINARY_NAME.
	Engine string
	// Binary is the drydock that destroy hooks run. Default: DRYDOCK_BIN.
	Binary string
	// AWSProvider is the program that commands share. Default: the pinned one.
	AWSProvider string
	// KubernetesOnDemand starts no control plane until a cluster is created, which a plan never does.
	KubernetesOnDemand bool
}

// Stage is the running services. All listen on loopback.
type Stage struct {
	Options
	// Env is the whole environment for a program that is to use the services.
	Env []string
	// LeanEnv is Env for an engine that needs only the AWS types given to Schema. It starts seconds sooner,
	// and may configure the provider in several ways.
	LeanEnv []string
	Schema  *leanschema.Proxy
	// AWS and Kubernetes have an administrator's rights. Kubernetes is the first cluster's, and nil with KubernetesOnDemand.
	AWS        *awsclient.Clients
	Kubernetes clientset.Interface
	Proxy      *Proxy
	Gateway    *gateway.Gateway

	clusters clusters
	// calls is the gateway's log.
	calls        io.Writer
	deployerKeys aws.Credentials
	// recastAs is the principal that Deployer's keys stand for, if not Deployer.
	recastAs string
	// lost is called when a service ends unasked.
	lost    context.CancelCauseFunc
	closers closers
	// ports holds the addresses given to other programs.
	ports sync.Map
	// providers counts the AWS providers.
	providers atomic.Int32
	lockout   atomic.Pointer[gateway.NotAdmittedError]
}

// Start starts the services and waits until they answer. The context that it
// returns ends, with a cause, if one of them dies.
func Start(ctx context.Context, options Options) (*Stage, context.Context, error) {
	ctx, lost := context.WithCancelCause(ctx)
	s := &Stage{Options: options, lost: lost}
	if err := s.start(ctx); err != nil {
		s.Close()
		return nil, nil, err
	}
	return s, ctx, nil
}

func (s *Stage) start(ctx context.Context) error {
	for _, dir := range []string{"logs", "home", "tmp"} {
		if err := os.MkdirAll(s.path(dir), 0o700); err != nil {
			return err
		}
	}
	at, err := s.reserveAddresses()
	if err != nil {
		return fmt.Errorf("cannot listen on loopback: %w", err)
	}
	issuer, err := s.newIssuer()
	if err != nil {
		return err
	}
	if s.calls, err = s.OpenLog("gateway"); err != nil {
		return err
	}
	models, err := s.botocoreData()
	if err != nil {
		return err
	}
	gatewayURL := "http://" + at.gateway.Addr().String()
	front := gateway.New(gateway.Options{
		Place:      s.Place,
		URL:        gatewayURL,
		MotoURL:    "http://" + at.moto.String(),
		APIServers: s.apiServerOf,
		Models:     models,
		Log:        s.calls,
	})
	s.Gateway, s.AWS = front, awsclient.Local(gatewayURL, s.Place.Region)
	s.Proxy = &Proxy{
		URL: "http://" + at.proxy.Addr().String(), issuer: issuer,
		s3Control: s.Place.Account + "." + at.gateway.Addr().String(), gateway: front,
	}
	s.serve(at.gateway, front)
	s.serve(at.proxy, s.Proxy)
	s.Env = s.Tools.EnvFrom(s.environment(os.Environ(), gatewayURL))

	var direct, lean attachment
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.startMoto(ctx, at.moto) })
	if !s.KubernetesOnDemand {
		group.Go(func() error {
			first, err := s.addCluster(ctx)
			if err == nil {
				s.Kubernetes = first.Kubernetes
			}
			return err
		})
	}
	group.Go(func() (err error) {
		direct, lean, err = s.startProvider(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	s.LeanEnv, err = reusingTokens(append(slices.Clone(s.Env), reattachTo(lean)), s.path("tokens"), s.Tools.Path("aws"))
	s.Env = append(s.Env, reattachTo(direct))
	return err
}

// Close ends every service and waits until it is gone. The files stay.
func (s *Stage) Close() {
	s.lost(errors.New("the rehearsal's services have been stopped"))
	for _, closeOne := range slices.Backward(s.closers.take()) {
		closeOne()
	}
}

// Regions lists the stage's own, and any other that has been called.
func (s *Stage) Regions() []string { return s.Gateway.Regions() }

// In returns an administrator's clients for a region.
func (s *Stage) In(region string) *awsclient.Clients {
	return awsclient.Local(*s.AWS.STS.Options().BaseEndpoint, region)
}

// LogFile returns where the log of that name is, or is to be, written.
func (s *Stage) LogFile(name string) string { return s.path("logs", name+".log") }

func (s *Stage) path(names ...string) string {
	return filepath.Join(append([]string{s.Dir}, names...)...)
}
