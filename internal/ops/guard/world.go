package guard

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Connect signs in to AWS.
type Connect func(context.Context, hook.Guard) (Account, error)

// Account is what the guard asks of AWS. It only reads.
type Account interface {
	// Caller is the ARN that STS gives for the credentials.
	Caller() string
	Bucket(name, region string) tfstate.Store
	// Traces describes what exists of the platform's named stack.
	Traces(ctx context.Context, stack string) ([]string, error)
	ClusterVersion(ctx context.Context, name string) (string, error)
	// UpgradeBlockers names what EKS has found that would break at a version of Kubernetes.
	UpgradeBlockers(ctx context.Context, cluster, kubernetes string) ([]string, error)
	// AddonVersion is the version that a cluster's add-on runs, or "" if it is gone.
	AddonVersion(ctx context.Context, cluster, addon string) (string, error)
	// OfferedAddonVersion is the one that EKS advises for a version of Kubernetes, or else its latest; or "".
	OfferedAddonVersion(ctx context.Context, addon, kubernetes string, latest bool) (string, error)
	// ClusterLogs says what has the name of a control plane's log group.
	ClusterLogs(ctx context.Context, cluster, name string) (LogGroup, error)
	// Size is the number of machines that a group of nodes has been scaled to.
	Size(ctx context.Context, group tfstate.Resource) (int, error)
	// Empty reports whether a bucket or a log group holds nothing.
	Empty(ctx context.Context, r tfstate.Resource) (bool, error)
	// PendingExports says why a Lustre link may not have written everything to S3, or is "".
	PendingExports(ctx context.Context, fileSystemID, linkID string) (string, error)
	Cluster(ctx context.Context, name, endpoint, certificateAuthority string) (Cluster, error)
}

// Cluster is what the guard asks of Kubernetes. It only reads.
type Cluster interface {
	Claims(ctx context.Context) ([]Claim, error)
	Namespaces(ctx context.Context) ([]Namespace, error)
	Nodes(ctx context.Context) ([]Node, error)
	// Content lists what people have put in a namespace, and not what controllers make of that.
	Content(ctx context.Context, namespace string) ([]Object, error)
	// CustomResources lists what people have made of the kinds that would be deleted with a release.
	CustomResources(ctx context.Context, release string) ([]Object, error)
}

// Object is a Kubernetes object.
type Object struct {
	Kind, Namespace, Name string
	// Release, as namespace/name, is the Helm release that it comes from, however indirectly.
	Release string
}

func (o Object) String() string { return o.Kind + " " + path.Join(o.Namespace, o.Name) }

// Claim is a PersistentVolumeClaim.
type Claim struct {
	Object
	// Driver is the CSI driver of its volume, if it has one.
	Driver string
}

// Node is a Kubernetes node, with the minor version of its kubelet.
type Node struct {
	Name  string
	Minor int
	// OfKarpenter says that a Karpenter in the cluster has launched it.
	OfKarpenter bool
}

func (n Node) String() string { return fmt.Sprintf("%s (1.%d)", n.Name, n.Minor) }

// Namespace is a Kubernetes namespace.
type Namespace struct {
	Name string
	// Shared lists, as labels.<key> and annotations.<key>, what Terraform once wrote through the namespace's own resource.
	Shared []string
}

func (p *Platform) kubernetes(ctx context.Context) (_ Cluster, err error) {
	if p.cluster != nil {
		return p.cluster, nil
	}
	for _, s := range p.Stacks {
		for _, r := range s.State.Of("aws_eks_cluster") {
			attributes := tfstate.Decode[struct {
				Authority []struct{ Data string } `json:"certificate_authority"`
			}](r)
			if len(attributes.Authority) > 0 {
				p.cluster, err = p.account.Cluster(ctx, r.Text("name"), r.Text("endpoint"), attributes.Authority[0].Data)
				return p.cluster, err
			}
		}
	}
	p.cluster, err = p.account.Cluster(ctx, p.settings.Cluster, "", "")
	return p.cluster, err
}

// errUnreachable marks a question that Kubernetes did not answer.
var errUnreachable = errors.New("the cluster does not answer")

func ask[T any](ctx context.Context, p *Platform, question func(Cluster, context.Context) (T, error)) (answer T, _ error) {
	cluster, err := p.kubernetes(ctx)
	if err == nil {
		answer, err = question(cluster, ctx)
	}
	if err != nil {
		return answer, fmt.Errorf("%w (%w)", errUnreachable, err)
	}
	return answer, nil
}
