// Package deployed reaches what a configuration has deployed: its account, its states and its cluster. It needs no synthesis.
package deployed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/ops/guard/live"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/synth/eksauth"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/sys/clientset"
	"github.com/drydock/drydock/internal/sys/kubeclient"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Platform is a configuration, with the way to its account and its state.
type Platform struct {
	Config *config.Platform
	AWS    *awsclient.Clients
	Place  awsclient.Place
	// StatePlace is the account of whoever reads and writes the state.
	StatePlace awsclient.Place
	Files      tfstate.Files
	// ConfigFlag is the value of --config in the commands that are suggested, or "" for none.
	ConfigFlag string
}

// Open signs in as the stacks and their backend would.
func Open(ctx context.Context, options *config.Platform) (_ *Platform, err error) {
	p := &Platform{Config: options, Files: tfstate.Folder(app.StateDir(options))}
	login := live.Login(options.Resolve().Target())
	login.Account = options.Account
	if p.AWS, p.Place, err = awsclient.Connect(ctx, login); err != nil {
		return nil, err
	}
	bucket, keeper := options.State.S3, p.AWS
	if p.StatePlace = p.Place; bucket == nil {
		return p, nil
	}
	if bucket.AssumeRole != "" {
		login = live.Login(platform.TargetOf(options.StateCredentials()))
		login.Region = options.Region
		if keeper, p.StatePlace, err = awsclient.Connect(ctx, login); err != nil {
			return nil, fmt.Errorf("cannot act as the state's role: %w", err)
		}
	}
	p.Files = tfstate.Bucket{Client: keeper.S3, Name: bucket.Bucket, Region: cmp.Or(bucket.Region, options.Region), KmsKey: bucket.KmsKeyArn}
	return p, nil
}

// Folder is the part that the keys of all the platform's states share.
func Folder(options *config.Platform) string {
	if bucket := options.State.S3; bucket != nil {
		return path.Join(bucket.KeyPrefix, options.Name, options.Region)
	}
	return path.Join(options.Name, options.Region)
}

// Key is that of a stack's state.
func (p *Platform) Key(stack string) string {
	return path.Join(Folder(p.Config), stack+tfstate.Extension)
}

// State reads a stack's.
func (p *Platform) State(ctx context.Context, stack string) (tfstate.State, error) {
	return p.Files.Read(ctx, p.Key(stack))
}

// Stacks names those of the configuration in deploy order, and then any others that have a state.
func (p *Platform) Stacks(ctx context.Context) ([]string, error) {
	resolved := p.Config.Resolve()
	names := slices.DeleteFunc(resolved.StackNames(), func(name string) bool { return !resolved.Needs(name) })
	keys, err := p.Files.List(ctx, Folder(p.Config)+"/")
	for _, key := range keys {
		name := strings.TrimSuffix(path.Base(key), tfstate.Extension)
		if key == p.Key(name) && !slices.Contains(names, name) && !strings.ContainsAny(name, ". ") { // which is somebody's copy
			names = append(names, name)
		}
	}
	return names, err
}

// States reads that of each of Stacks.
func (p *Platform) States(ctx context.Context) (map[string]tfstate.State, error) {
	names, err := p.Stacks(ctx)
	if err != nil {
		return nil, err
	}
	states := map[string]tfstate.State{}
	for _, name := range names {
		if states[name], err = p.State(ctx, name); err != nil {
			return nil, err
		}
	}
	return states, nil
}

// Kubeconfig returns the file that the cluster stack writes where it is deployed from.
func (p *Platform) Kubeconfig(ctx context.Context) (file eksauth.Kubeconfig, _ error) {
	if p.Config.Cluster == nil {
		return file, errors.New("this platform has no Kubernetes cluster")
	}
	state, err := p.State(ctx, stackgraph.Cluster)
	if err == nil && state.Output("endpoint") == "" {
		err = fmt.Errorf("%s has no cluster; deploy it, or set `state` to where a colleague has", p.Files.Where(p.Key(stackgraph.Cluster)))
	}
	return eksauth.Kubeconfig{
		Cluster: p.Config.Name, Region: p.Config.Region, Proxy: p.Config.Cluster.ProxyURL, Caller: p.Config.Resolve().Target().Caller(),
		Endpoint: state.Output("endpoint"), CertificateAuthority: state.Output("certificate_authority"),
	}, err
}

// Kubernetes returns a client whose token lasts a quarter of an hour.
func (p *Platform) Kubernetes(ctx context.Context) (clientset.Interface, error) {
	file, err := p.Kubeconfig(ctx)
	if err != nil {
		return nil, err
	}
	settings, err := kubeclient.Config(ctx, p.AWS.STS, kubeclient.Cluster{
		Name: file.Cluster, Endpoint: file.Endpoint, CertificateAuthority: file.CertificateAuthority, Proxy: file.Proxy,
	})
	if err != nil {
		return nil, err
	}
	return clientset.New(settings)
}
