package constructs

import (
	"cmp"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/iaminstanceprofile"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/installer"
	"github.com/drydock/drydock/internal/synth/tftext"
)

var karpenter = addon.Descriptor{
	Path: fault.At("addons", "karpenter"),
	ID:   "karpenter",
	Chart: addon.Chart{
		Repository: "oci://public.ecr.aws/karpenter", Name: "karpenter", Version: "1.14.1", Release: "karpenter",
		Images: []addon.Image{{Key: "controller.image.repository", Repository: "public.ecr.aws/karpenter/controller"}},
	},
	Namespace:      "kube-system",
	ServiceAccount: addon.ServiceAccount{Name: "karpenter", Key: "serviceAccount", NeedsRole: true},
	Pods:           addon.Pods{Replicas: 2},
	TolerationsKey: "tolerations",
	Groups:         []string{"karpenter.sh", "karpenter.k8s.aws"},
	Tier:           addon.Provisioners,
	Endpoints:      []string{"sqs"},
}

// karpenterDefinitions is the chart that upgrades the definitions, which the controller's own never does.
const karpenterDefinitions = "karpenter-crd"

func init() { installer.Register(karpenter, KarpenterOptions.resolve) }

// KarpenterOptions are the `addons.karpenter` section of drydock.yaml.
type KarpenterOptions struct {
	ControllerOptions `yaml:",inline"`
	// NodePolicies are more IAM policies for the role of its nodes: ARNs, or names of AWS's own. No tokens.
	NodePolicies []string `yaml:"nodePolicies"`
}

func (o KarpenterOptions) validateAt(kubernetes string) fault.List {
	faults := o.validateFor(karpenter)
	checkPolicies(&faults, fault.At("nodePolicies"), o.NodePolicies)
	path, version, least := fault.At("version"), cmp.Or(o.Version, karpenter.Chart.Version), eksfacts.LeastKarpenter(kubernetes)
	switch minor, _ := eksfacts.Minor(kubernetes); {
	case strings.HasPrefix(version, "v") || strings.HasPrefix(version, "0."):
		faults.Add(path, version, "is not a version of Karpenter 1's charts", "write it like "+karpenter.Chart.Version+", with no v")
	case eksfacts.KarpenterTooOld(version, kubernetes):
		faults.Add(path, version, "does not support Kubernetes "+kubernetes,
			"deploy Karpenter "+least+" or later before you upgrade the cluster, or remove this key")
	case least == "" && minor >= newestMinor && o.Version == "":
		faults.Warn(path, version, "is not known to support Kubernetes "+kubernetes, "give a version that Karpenter's compatibility table names")
	}
	return faults
}

// resolve gives no Install, since the stack builds it together with its pools.
func (o KarpenterOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveController(d, p)
	a.Faults, a.Releases = o.validateAt(p.KubernetesVersion), append(a.Releases, karpenterDefinitions)
	return a
}

// KarpenterProps configure a Karpenter.
type KarpenterProps struct {
	KarpenterOptions
	Cluster Cluster
	// OneReplica is for a cluster whose other nodes are in one zone, where a second replica may never be placed. Default: two.
	OneReplica bool
	// NoInternet keeps the controller from calling IAM and the pricing API, which have no regional VPC endpoint. Default: false.
	NoInternet bool
	// BesideAutoMode takes over the definitions that Auto Mode shares with Karpenter. Default: the install would fail there.
	BesideAutoMode bool
	// RemoveNodes makes a destroy delete all of Karpenter's pools, and keep the controller until their instances are gone. The destroy
	// then needs the AWS CLI, and the drydock program on PATH or named by DRYDOCK_BIN. Default: the instances may outlive the cluster.
	RemoveNodes bool
	// Credentials are those of that step.
	Credentials Credentials

	Provider     cdktf.TerraformProvider
	HelmProvider cdktf.TerraformProvider
	// DependsOn should name a node group, since the controller does not run on its own nodes.
	DependsOn []cdktf.ITerraformDependable
}

// Karpenter launches nodes for pods that have nowhere to run. Give it to a NodePool.
type Karpenter struct {
	Construct cdk.Construct
	// Role is the aws_iam_role of its pods, and NodeRole that of its nodes.
	Role, NodeRole cdktf.TerraformResource
	// InstanceProfile names the only profile that the controller may launch nodes with.
	InstanceProfile string
	// Definitions and Resource are the helm_release of its CustomResourceDefinitions, and of the controller.
	Definitions, Resource cdktf.TerraformResource
	// Ready must precede every pool.
	Ready []cdktf.ITerraformDependable

	// diskKey is the key that the controller may use.
	diskKey string
}

// NewKarpenter creates the controller with its role and its interruption queue, and the role of its nodes with their access entry.
func NewKarpenter(scope cdk.Construct, id string, props KarpenterProps) (*Karpenter, error) {
	cluster := props.Cluster
	faults := props.validateAt(cluster.Version)
	cluster.checkIdentity(&faults)
	requireCluster(&faults, "Endpoint", cluster.Endpoint)
	cluster.checkBindable(&faults, props.Binding)
	if props.RemoveNodes {
		requireCluster(&faults, "CertificateAuthority", cluster.CertificateAuthority)
		faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	}

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *Karpenter {
		k := &Karpenter{Construct: s.scope, diskKey: s.kmsKey("")}
		nodeRole, profile, admitted := s.child("nodes").karpenterNodes(cluster, props.NodePolicies)
		queue := s.child("interruptions").interruptionQueue(cluster.Name + "-karpenter")
		k.Definitions = s.child("definitions").using(props.HelmProvider).karpenterDefinitions(props)

		// All that its nodes need precedes the controller, and so outlives it.
		k.Resource = s.waitingFor(append(admitted, k.Definitions)...).waitingFor(queue.ready...).installController(cluster, controller{
			Descriptor: karpenter, options: props.ControllerOptions, helm: props.HelmProvider,
			policyName: "karpenter", policy: s.karpenterPolicy(cluster, nodeRole.arn, queue.arn, k.diskKey),
			values: s.karpenterValues(props, queue.name),
		})
		k.Role, k.NodeRole, k.InstanceProfile, k.Ready = s.createdRole(), nodeRole.resource, profile, []dependable{k.Resource}
		if props.RemoveNodes {
			const patienceSeconds = 600
			input := hook.Karpenter(cluster.waitInput(props.Credentials, patienceSeconds))
			k.Ready = append(k.Ready, hook.New(s.scope, "remove-nodes", s.after(k.Resource), input))
		}
		return k
	})
}

// karpenterNodes makes the profile too. One that Karpenter made would ignore the landing zone, and could outlive the cluster.
func (s resourceScope) karpenterNodes(cluster Cluster, policies []string) (nodeRole *role, profile string, admitted []dependable) {
	nodes := nodeBuilder{resourceScope: s}
	nodes.Name, nodes.Cluster, nodes.Policies = "karpenter-node", cluster, policies
	nodeRole = nodes.nodeRole()
	iam := s.landingZone().Iam
	created := iaminstanceprofile.NewIamInstanceProfile(s.scope, new("profile"), &iaminstanceprofile.IamInstanceProfileConfig{
		Provider: s.provider, NamePrefix: namePrefix(iam.NamePrefix+nodes.fullName(), 100), Path: tftext.Ptr(iam.Path), Role: &nodeRole.name,
	})
	_, admitted = s.accessEntry(cluster, AccessOptions{Principal: nodeRole.arn, Type: AccessEc2Linux})
	return nodeRole, *created.Name(), append(append(admitted, created), nodeRole.grants...)
}

func (s resourceScope) karpenterDefinitions(props KarpenterProps) cdktf.TerraformResource {
	config := s.releaseConfig(karpenterDefinitions, ChartOptions{
		Chart: karpenterDefinitions, Namespace: karpenter.Namespace,
		Repository: cmp.Or(props.Repository, karpenter.Chart.Repository), Version: cmp.Or(props.Version, karpenter.Chart.Version),
		// An uninstall would delete Auto Mode's pools too, or hang on a finalizer that nothing is left to remove.
		Values: Values{"additionalAnnotations": Values{"helm.sh/resource-policy": "keep"}},
	})
	if props.BesideAutoMode {
		config.TakeOwnership = true
	}
	return s.newRelease("release", config)
}

func (s resourceScope) karpenterValues(props KarpenterProps, queue string) Values {
	cluster := props.Cluster
	environment := []Values{{"name": "AWS_REGION", "value": cluster.Region}} // its pods cannot reach the instance metadata
	if proxy := s.machineProxy(nil, &cluster); proxy.URL != "" {
		environment = append(environment,
			Values{"name": "HTTPS_PROXY", "value": proxy.URL}, Values{"name": "NO_PROXY", "value": strings.Join(proxy.NoProxy, ",")})
	}
	pod := Values{"env": environment, "resources": Values{"requests": Values{"cpu": "250m", "memory": "512Mi"}}}
	if check.Known(props.ImageRegistry) {
		pod["image"] = Values{"digest": ""} // a copy of one architecture has another
	}
	values := Values{
		"fullnameOverride": karpenter.Chart.Release,
		"dnsPolicy":        "Default", // coredns may be waiting for one of its nodes
		"controller":       pod,
		"settings": Values{
			"clusterName": cluster.Name, "clusterEndpoint": cluster.Endpoint, "interruptionQueue": queue, "isolatedVPC": props.NoInternet,
		},
	}
	if cluster.PodCidr != "" {
		values = values.with(valuesAt("settings.reservedENIs", "1")) // a node's first interface then holds no pods
	}
	if props.OneReplica {
		values["replicas"] = 1
	}
	return values
}
