package constructs

import (
	"cmp"
	"regexp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
	"github.com/drydock/drydock/internal/synth/tftext"
)

var hyperPodObservability = addon.Descriptor{
	Path:      fault.At("hyperpod", "observability"),
	EksName:   "amazon-sagemaker-hyperpod-observability",
	AlsoInEks: true,
}

var collectorAccount = serviceAccount{"hyperpod-observability", "hyperpod-observability-operator-otel-collector"}

func init() { installer.Register(hyperPodObservability, HyperPodObservabilityOptions.resolve) }

// HyperPodObservabilityOptions are the `hyperpod.observability` section of drydock.yaml.
type HyperPodObservabilityOptions struct {
	AddonOptions `yaml:",inline"`
	// WorkspaceArn is a workspace of managed Prometheus that you have. Default: a new one.
	WorkspaceArn string `yaml:"workspaceArn"`
	// Protect makes a new workspace refuse destroy and replacement. Default: true; in drydock.yaml, the cluster's.
	Protect *bool `yaml:"-"`
}

func (o HyperPodObservabilityOptions) validate() fault.List {
	faults := o.AddonOptions.validate()
	workspaceArn.Check(&faults, fault.At("workspaceArn"), o.WorkspaceArn)
	return faults
}

func (o HyperPodObservabilityOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := installer.AddOn{
		Descriptor: d, Faults: o.validate(), Role: roleFor(collectorAccount, PodIdentity), Namespaces: []string{collectorAccount.namespace},
	}
	a.Endpoints = []string{"aps-workspaces"}
	o.Protect = cmp.Or(o.Protect, &p.RetainVolumes)
	a.Install = installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		built, err := NewHyperPodObservability(s.Scope, s.ID, HyperPodObservabilityProps{
			HyperPodObservabilityOptions: o, Cluster: cluster, DependsOn: s.DependsOn,
		})
		if err != nil {
			return nil, err
		}
		s.Publish("hyperpod_workspace_arn", "The workspace that holds HyperPod's metrics", built.WorkspaceArn)
		return built.Resource, nil
	})
	return a
}

// HyperPodObservabilityProps configure a HyperPodObservability.
type HyperPodObservabilityProps struct {
	HyperPodObservabilityOptions
	Cluster Cluster

	Provider cdktf.TerraformProvider
	// DependsOn should name the HyperPodCluster, and coredns.
	DependsOn []cdktf.ITerraformDependable
}

// HyperPodObservability sends the metrics of nodes, accelerators and jobs to managed Prometheus.
type HyperPodObservability struct {
	EksAddon
	WorkspaceArn string
	// Workspace is the aws_prometheus_workspace, or nil if it is yours.
	Workspace cdktf.TerraformResource
}

// NewHyperPodObservability creates the workspace, the collector's role, and then the add-on.
func NewHyperPodObservability(scope cdk.Construct, id string, props HyperPodObservabilityProps) (*HyperPodObservability, error) {
	faults, cluster := props.validate(), props.Cluster
	cluster.checkTakesAddons(&faults)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *HyperPodObservability {
		o := &HyperPodObservability{WorkspaceArn: props.WorkspaceArn}
		var endpoint string
		if o.WorkspaceArn == "" {
			o.Workspace = s.workspace(cluster.Name+"-hyperpod", cmp.Or(props.Protect, new(true)))
			o.WorkspaceArn, endpoint = *o.Workspace.GetStringAttribute(new("arn")), *o.Workspace.GetStringAttribute(new("prometheus_endpoint"))
		} else {
			endpoint = workspaceEndpoint(o.WorkspaceArn)
		}
		i := s.newIdentity(cluster, collectorAccount, PodIdentity)
		logs := s.arn("logs:" + cluster.Region + ":" + *s.caller().AccountId() + ":log-group:/aws/sagemaker/Clusters/*")
		i.allow("collector",
			iampolicy.Statement{Action: []string{"aps:RemoteWrite"}, Resource: []string{o.WorkspaceArn}},
			iampolicy.Statement{Action: []string{"logs:DescribeLogGroups"}, Resource: iampolicy.Everything()},
			iampolicy.Statement{
				Action:   iampolicy.Actions("logs:", "CreateLogGroup CreateLogStream DescribeLogStreams PutLogEvents"),
				Resource: []string{logs},
			},
		)
		install := addonInstall{name: hyperPodObservability.EksName, AddonOptions: props.AddonOptions, after: i.bind()}
		install.Values = Values{"ampWorkspace": Values{"arn": o.WorkspaceArn, "prometheusEndpoint": endpoint}}.with(props.Values)
		o.EksAddon = EksAddon{Construct: s.scope, Resource: s.addon(cluster, install), Role: s.createdRole()}
		return o
	})
}

// workspaceEndpoint is the address of the workspace itself, and not that for remote writes.
func workspaceEndpoint(arn string) string {
	const pattern, endpoint = `^arn:[^:]+:aps:([^:]+):[0-9]+:workspace/(.+)$`, "https://aps-workspaces.$1.amazonaws.com/workspaces/$2"
	if tftext.IsToken(arn) {
		return *cdktf.Fn_Replace(&arn, new("/"+pattern+"/"), new(endpoint))
	}
	return regexp.MustCompile(pattern).ReplaceAllString(arn, endpoint)
}
