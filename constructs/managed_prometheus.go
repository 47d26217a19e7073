package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/installer"
	"github.com/drydock/drydock/internal/synth/tftext"
)

var managedPrometheus = addon.Descriptor{Path: fault.At("addons", "managedPrometheus"), ID: "prometheus"}

func init() { installer.Register(managedPrometheus, ManagedPrometheusOptions.resolve) }

// ManagedPrometheusOptions are the `addons.managedPrometheus` section of drydock.yaml.
type ManagedPrometheusOptions struct {
	// WorkspaceArn is the ARN of a workspace of managed Prometheus that you have. Default: a new one.
	WorkspaceArn string `yaml:"workspaceArn"`
	// ScrapeConfiguration is the scraper's configuration, in Prometheus's YAML. Default: AWS's, as it is at the first deploy.
	ScrapeConfiguration string `yaml:"scrapeConfiguration"`
	// Protect makes a new workspace refuse destroy and replacement. Default: true; in drydock.yaml, the cluster's.
	Protect *bool `yaml:"-"`
}

var workspaceArn = check.NewFormat(`arn:[\w-]+:aps:[\w-]+:\d{12}:workspace/[\w.-]+`, "the ARN of a workspace", "write it like arn:aws:aps:us-west-2:123456789012:workspace/ws-...")

func (o ManagedPrometheusOptions) validate() (faults fault.List) {
	workspaceArn.Check(&faults, fault.At("workspaceArn"), o.WorkspaceArn)
	var parsed struct {
		Jobs []struct{} `json:"scrape_configs"`
	}
	if check.Known(o.ScrapeConfiguration) && (yaml.Unmarshal([]byte(o.ScrapeConfiguration), &parsed) != nil || len(parsed.Jobs) == 0) {
		faults.Add(fault.At("scrapeConfiguration"), "", "is not YAML with a list of scrape_configs", "start from what `aws amp get-default-scraper-configuration` gives")
	}
	return faults
}

func (o ManagedPrometheusOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Faults: o.validate()}
	o.Protect = cmp.Or(o.Protect, &p.RetainVolumes)
	a.Install = func(s installer.Stack) ([]dependable, error) {
		built, err := NewManagedPrometheus(s.Scope, s.ID, ManagedPrometheusProps{ManagedPrometheusOptions: o, Cluster: s.Cluster.(Cluster), Vpc: s.Vpc().(Vpc)})
		if err != nil {
			return nil, err
		}
		s.Publish("prometheus_workspace_arn", "The workspace that holds the cluster's metrics", built.WorkspaceArn)
		return nil, nil // a scraper takes many minutes, and nothing needs it
	}
	return a
}

// ManagedPrometheusProps configure a ManagedPrometheus.
type ManagedPrometheusProps struct {
	ManagedPrometheusOptions
	Cluster Cluster
	// Vpc holds the scraper's interfaces, in its first two zones. Required.
	Vpc Vpc

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// ManagedPrometheus is a workspace, and the scraper with which AWS fills it. Nothing of it runs in the cluster.
type ManagedPrometheus struct {
	Construct    cdk.Construct
	WorkspaceArn string
	// Workspace is the aws_prometheus_workspace, or nil if it is yours.
	Workspace cdktf.TerraformResource
	// Resource is the aws_prometheus_scraper. It must be destroyed before the cluster, which it would outlive.
	Resource cdktf.TerraformResource
}

// NewManagedPrometheus creates the scraper in the nodes' security group, from which it reaches the API and every pod.
func NewManagedPrometheus(scope cdk.Construct, id string, props ManagedPrometheusProps) (*ManagedPrometheus, error) {
	faults, cluster, tier := props.validate(), props.Cluster, PrivateSubnets
	cluster.checkIdentity(&faults)
	requireCluster(&faults, "Arn", cluster.Arn)
	requireCluster(&faults, "NodeSecurityGroupID", cluster.NodeSecurityGroupID)
	if len(props.Vpc.zonesWith(tier)) < 2 {
		tier = PublicSubnets
	}
	zones := props.Vpc.zonesWith(tier)
	if len(zones) < 2 {
		faults.Add(fault.At("Vpc"), "", "has subnets in fewer than two zones, and a scraper needs two", "add a zone")
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *ManagedPrometheus {
		m := &ManagedPrometheus{Construct: s.scope, WorkspaceArn: props.WorkspaceArn}
		if m.WorkspaceArn == "" {
			m.Workspace = s.workspace(cluster.Name, cmp.Or(props.Protect, new(true)))
			m.WorkspaceArn = *m.Workspace.GetStringAttribute(new("arn"))
		}
		configuration := tftext.Escape(props.ScrapeConfiguration)
		if configuration == "" {
			lookup := s.lookUp("default-configuration", "aws_prometheus_default_scraper_configuration")
			configuration = inputOf(s.pin("configuration", lookup.GetStringAttribute(new("configuration"))))
		}
		m.Resource = s.unbound("scraper", "aws_prometheus_scraper")
		m.Resource.AddOverride(new("alias"), cluster.Name)
		m.Resource.AddOverride(new("scrape_configuration"), configuration)
		m.Resource.AddOverride(new("destination.amp.workspace_arn"), m.WorkspaceArn)
		m.Resource.AddOverride(new("source.eks.cluster_arn"), cluster.Arn)
		m.Resource.AddOverride(new("source.eks.subnet_ids"), props.Vpc.subnetIDs(tier, zones[:2]))
		m.Resource.AddOverride(new("source.eks.security_group_ids"), []string{cluster.NodeSecurityGroupID})
		return m
	})
}

func (s resourceScope) workspace(alias string, protect *bool) cdktf.TerraformResource {
	workspace := s.unbound("workspace", "aws_prometheus_workspace")
	workspace.AddOverride(new("alias"), alias)
	if key := s.kmsKey(""); key != "" {
		workspace.AddOverride(new("kms_key_arn"), key)
	}
	workspace.SetLifecycle(&cdktf.TerraformResourceLifecycle{PreventDestroy: protect})
	return workspace
}
