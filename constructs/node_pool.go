package constructs

import (
	"cmp"
	"maps"
	"strconv"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// NodePoolProps configure a NodePool.
type NodePoolProps struct {
	NodePoolOptions
	// Name is that of the NodePool object and of its class. No tokens. Default: the construct's id.
	Name    string
	Cluster Cluster
	Vpc     Vpc
	// Karpenter or AutoMode launches the nodes. With both, Provisioner chooses.
	Karpenter *Karpenter
	AutoMode  *AutoMode
	// Tags go on instances, disks and interfaces, which a provider's default tags do not reach. PoolTags win over them.
	Tags map[string]string

	Provider     cdktf.TerraformProvider
	HelmProvider cdktf.TerraformProvider
	DependsOn    []cdktf.ITerraformDependable
}

// NodePool is nodes that are launched when pods need them, and removed when none does.
type NodePool struct {
	Construct cdk.Construct
	// Resource is the helm_release of the pool and its class. Whatever needs its nodes should depend on it.
	Resource cdktf.TerraformResource
}

type poolBuilder struct {
	resourceScope
	NodePoolProps
}

// nodeClass is the object that says how a pool's instances are made.
type nodeClass struct {
	group, kind string
	spec        Values
}

// NewNodePool creates a NodePool object, with an EC2NodeClass for Karpenter or a NodeClass for Auto Mode.
func NewNodePool(scope cdk.Construct, id string, props NodePoolProps) (*NodePool, error) {
	props.Name = cmp.Or(props.Name, id)
	var faults fault.List
	switch {
	case props.Karpenter != nil && (props.Provisioner == ByKarpenter || props.Provisioner == "" && props.AutoMode == nil):
		props.Provisioner = ByKarpenter
		requireCluster(&faults, "Version", props.Cluster.Version)
		requireCluster(&faults, "NodeSecurityGroupID", props.Cluster.NodeSecurityGroupID)
		faults.Nest(nil, landingZoneOf(scope).checkNodesFit(props.asGroup()))
	case props.AutoMode != nil && (props.Provisioner == ByAutoMode || props.Provisioner == "" && props.Karpenter == nil):
		props.Provisioner = ByAutoMode
		requireCluster(&faults, "ClusterSecurityGroupID", props.Cluster.ClusterSecurityGroupID)
	default:
		faults.Add(fault.At("provisioner"), string(props.Provisioner), "does not choose one of those that are given",
			"pass a Karpenter or an AutoMode, and with both name one here")
	}
	faults.Nest(nil, props.Validate(props.Name, props.Vpc))
	check.Tags(&faults, fault.At("Tags"), props.Tags)
	faults.Nest(fault.At("Tags"), props.ValidateTags(props.Tags))
	props.Vpc.checkWiring(&faults)
	props.Cluster.checkIdentity(&faults)
	props.NodePoolOptions = props.WithDefaults(props.Vpc)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *NodePool {
		p := poolBuilder{s, props}
		var class nodeClass
		if props.Provisioner == ByAutoMode {
			class, s = p.autoModeClass(), s.waitingFor(props.AutoMode.Ready...)
		} else {
			class, s = p.karpenterClass(), s.waitingFor(props.Karpenter.Ready...)
		}
		metadata := Values{"name": props.Name}
		objects := []Values{
			{"apiVersion": class.group + "/v1", "kind": class.kind, "metadata": metadata, "spec": class.spec},
			{"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": metadata, "spec": p.spec(class)},
		}
		// A class goes only once its nodes are drained, which may take longer than Helm would wait.
		options := ChartOptions{Namespace: "kube-system", Wait: new(false)}
		return &NodePool{Construct: s.scope, Resource: s.using(props.HelmProvider).objectsRelease("release", "node-pool-"+props.Name, options, objects)}
	})
}

func (p poolBuilder) spec(class nodeClass) Values {
	node := Values{
		"nodeClassRef": Values{"group": class.group, "kind": class.kind, "name": p.Name},
		"requirements": p.requirements(class.group), "expireAfter": p.ExpireAfter,
	}
	var taints []Values
	for _, taint := range parseTaints(p.Taints) {
		taints = append(taints, Values{"key": taint.Key, "effect": taint.Effect})
		if taint.Value != "" {
			taints[len(taints)-1]["value"] = taint.Value
		}
	}
	if len(taints) > 0 {
		node["taints"] = taints
	}
	template := Values{"spec": node}
	if labels := p.nodeLabels(); len(labels) > 0 {
		template["metadata"] = Values{"labels": labels}
	}
	limits := Values{"cpu": strconv.Itoa(p.Limits.CPU)}
	if p.Limits.MemoryGiB > 0 {
		limits["memory"] = gibibytes(p.Limits.MemoryGiB)
	}
	spec := Values{"template": template, "limits": limits, "disruption": p.disruption()}
	if p.Weight > 0 {
		spec["weight"] = p.Weight
	}
	return spec
}

func (o NodePoolOptions) disruption() Values {
	policy, after := "WhenEmptyOrUnderutilized", o.ConsolidateAfter
	switch o.Consolidate {
	case "empty":
		policy = "WhenEmpty"
	case "never":
		after = "Never"
	}
	return Values{"consolidationPolicy": policy, "consolidateAfter": after, "budgets": []Values{{"nodes": o.MaxUnavailable}}}
}

func (o NodePoolOptions) nodeLabels() map[string]string {
	labels := map[string]string{}
	if o.Accelerator() == Nvidia && o.Provisioner != ByAutoMode {
		labels[nvidiaLabel] = "true"
	}
	for _, device := range o.Devices() {
		labels[devicePlugins[device].label] = "true"
	}
	maps.Copy(labels, o.Labels)
	return labels
}

func gibibytes(n int) string { return strconv.Itoa(n) + "Gi" }
