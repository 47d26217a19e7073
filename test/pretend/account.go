package pretend

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Whoever deploys, as IAM and as STS name them.
const (
	AccountID = "123456789012"
	Deployer  = "arn:aws:iam::" + AccountID + ":role/teams/deployer"
	Session   = "arn:aws:sts::" + AccountID + ":assumed-role/deployer/monday"
)

// Account is an AWS account, and the one cluster in it. A test sets what it needs.
type Account struct {
	SignedInAs string
	// Version is the one that the cluster runs. A deploy sets it.
	Version string
	// RunningCni and DefaultCni are versions of the VPC CNI: the cluster's, and the one that EKS advises.
	RunningCni, DefaultCni string
	// Insights are what EKS has found that an upgrade would break.
	Insights []string
	// Logs is what has the name of the control plane's log group.
	Logs guard.LogGroup
	// Sizes holds, by place, the size that a group of nodes has been scaled to.
	Sizes map[string]int
	// LatestCni is the newest version of the VPC CNI.
	LatestCni string
	// Filled says that buckets and log groups hold something.
	Filled bool
	// Pending is why Lustre's exports are not done.
	Pending string
	// Denied, if set, is AWS's answer to every question.
	Denied     error
	Kubernetes Kubernetes

	buckets string
	// built holds the stacks that exist, as name/region/stack.
	built map[string]bool
}

func newAccount(buckets string) *Account {
	return &Account{SignedInAs: Session, Sizes: map[string]int{}, buckets: buckets, built: map[string]bool{}}
}

// Connect is a guard.Connect.
func (a *Account) Connect(_ context.Context, settings hook.Guard) (guard.Account, error) {
	return session{a, path.Join(settings.Cluster, settings.Region)}, nil
}

type session struct {
	*Account
	platform string
}

func (s session) Caller() string { return s.SignedInAs }

type bucket struct {
	tfstate.Folder
	name string
}

func (b bucket) Where(key string) string { return "s3://" + b.name + "/" + key }

func (s session) Bucket(name, _ string) tfstate.Store {
	return bucket{tfstate.Folder(filepath.Join(s.buckets, name)), name}
}

func (s session) Traces(_ context.Context, stack string) ([]string, error) {
	if s.Denied != nil || !s.built[path.Join(s.platform, stack)] {
		return nil, s.Denied
	}
	return []string{"the resources of " + stack}, nil
}

func (s session) ClusterVersion(context.Context, string) (string, error) { return s.Version, s.Denied }

func (s session) UpgradeBlockers(context.Context, string, string) ([]string, error) {
	return s.Insights, s.Denied
}

func (s session) AddonVersion(context.Context, string, string) (string, error) {
	return s.RunningCni, s.Denied
}

func (s session) OfferedAddonVersion(_ context.Context, _, _ string, latest bool) (string, error) {
	if latest {
		return s.LatestCni, s.Denied
	}
	return s.DefaultCni, s.Denied
}

func (s session) ClusterLogs(context.Context, string, string) (guard.LogGroup, error) {
	return s.Logs, s.Denied
}

func (s session) Size(_ context.Context, group tfstate.Resource) (int, error) {
	return s.Sizes[place.Of("nodes", group.Address())], s.Denied
}

func (s session) Empty(context.Context, tfstate.Resource) (bool, error) { return !s.Filled, s.Denied }

func (s session) PendingExports(context.Context, string, string) (string, error) {
	return s.Pending, s.Denied
}

func (s session) Cluster(context.Context, string, string, string) (guard.Cluster, error) {
	return &s.Kubernetes, s.Kubernetes.Down
}

// Kubernetes is a guard.Cluster.
type Kubernetes struct {
	// Down, if set, is why it does not answer.
	Down error
	// Live are its namespaces.
	Live     []guard.Namespace
	Kubelets []guard.Node
	// Objects are in those. All but claims have no Driver.
	Objects []guard.Claim
	// Custom holds, by release, the objects of the kinds that it defines.
	Custom map[string][]guard.Object
}

// AddClaim adds a claim on EBS, of a release or of none.
func (k *Kubernetes) AddClaim(namespace, name, release string) {
	k.Objects = append(k.Objects, guard.Claim{Object: guard.Object{Kind: claimKind, Namespace: namespace, Name: name, Release: release}, Driver: "ebs.csi.aws.com"})
}

// Add adds any other object.
func (k *Kubernetes) Add(o guard.Object) { k.Objects = append(k.Objects, guard.Claim{Object: o}) }

const claimKind = "PersistentVolumeClaim"

// Nodes implements guard.Cluster.
func (k *Kubernetes) Nodes(context.Context) ([]guard.Node, error) { return k.Kubelets, nil }

// Claims implements guard.Cluster.
func (k *Kubernetes) Claims(context.Context) ([]guard.Claim, error) {
	return slices.DeleteFunc(slices.Clone(k.Objects), func(o guard.Claim) bool { return o.Kind != claimKind }), nil
}

// Namespaces implements guard.Cluster.
func (k *Kubernetes) Namespaces(context.Context) ([]guard.Namespace, error) {
	return slices.Clone(k.Live), nil
}

// Content implements guard.Cluster.
func (k *Kubernetes) Content(_ context.Context, namespace string) (content []guard.Object, _ error) {
	for _, o := range k.Objects {
		if o.Namespace == namespace {
			content = append(content, o.Object)
		}
	}
	return content, nil
}

// CustomResources implements guard.Cluster.
func (k *Kubernetes) CustomResources(_ context.Context, release string) ([]guard.Object, error) {
	return slices.Clone(k.Custom[release]), nil
}
