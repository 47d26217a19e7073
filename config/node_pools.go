package config

import (
	"cmp"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/platform"
)

func (p *Platform) hasAutoMode() bool { return p.Cluster != nil && p.Cluster.AutoMode != nil }

func (r *resolution) resolveNodePools() {
	p := r.options
	pools := map[constructs.Provisioner]platform.NodePools{}
	for _, name := range sortedKeys(p.NodePools) {
		pool := platform.NodePool{NodePoolOptions: p.NodePools[name], Name: name, Vpc: r.Vpc}
		pool.Provisioner = r.provisionerOf(fault.At("nodePools", name, "provisioner"), pool.Provisioner)
		pools[pool.Provisioner] = append(pools[pool.Provisioner], pool)
	}
	if p.Addons.Karpenter != nil {
		options := *p.Addons.Karpenter
		options.ImageRegistry = cmp.Or(options.ImageRegistry, p.ImageMirror)
		r.Compute = append(r.Compute, platform.Karpenter{Options: options, NodePools: pools[constructs.ByKarpenter]})
	}
	if !p.hasAutoMode() {
		return
	}
	auto := platform.AutoMode{Options: *p.Cluster.AutoMode, NodePools: pools[constructs.ByAutoMode]}
	if !p.protects(stackgraph.Addons) {
		auto.Options.ReclaimPolicy = cmp.Or(auto.Options.ReclaimPolicy, "Delete")
	}
	if cluster := p.Cluster.WithDefaults(r.Vpc); len(auto.Options.Pools()) > 0 && !r.Adopted {
		auto.BuiltIn = []platform.Pool{{
			Path: fault.At("cluster", "autoMode"), Stack: stackgraph.Cluster, OnDemand: true, RunsSystemPods: true,
			Zones: cluster.Zones, Public: cluster.Subnets == constructs.PublicSubnets,
		}}
	}
	r.Compute = append(r.Compute, auto)
}

// provisionerOf returns "" for a pool that nothing would serve.
func (r *resolution) provisionerOf(path fault.Path, given constructs.Provisioner) constructs.Provisioner {
	karpenter, auto := r.options.Addons.Karpenter != nil, r.options.hasAutoMode()
	switch {
	case karpenter && (given == constructs.ByKarpenter || given == "" && !auto):
		return constructs.ByKarpenter
	case auto && (given == constructs.ByAutoMode || given == "" && !karpenter):
		return constructs.ByAutoMode
	case given == "" && karpenter:
		r.faults.Add(path, "", "is missing, and the cluster has both Karpenter and Auto Mode",
			"write karpenter or autoMode; a pool that is deployed keeps the one that it has")
	case given == "":
		r.faults.Add(path[:len(path)-1], "", "has nothing to launch its nodes", "add addons.karpenter or cluster.autoMode")
	case given == constructs.ByKarpenter:
		r.faults.Add(path, string(given), "is not in this cluster", "add addons.karpenter")
	case given == constructs.ByAutoMode:
		r.faults.Add(path, string(given), "is not on in this cluster", "add cluster.autoMode")
	default:
		check.OneOf(&r.faults, path, given, constructs.ByKarpenter, constructs.ByAutoMode)
	}
	return ""
}

// checkNodePools reports what other sections mean for Karpenter and Auto Mode.
func (p *Platform) checkNodePools(faults *fault.List, r *resolution) {
	if p.NodeProxy != nil || p.CaBundle != "" {
		for _, pool := range platform.ComputeOf[platform.Karpenter](r.Resolved).NodePools {
			faults.Nest(fault.At("nodePools", pool.Name), p.ValidatePool(pool.NodePoolOptions))
		}
	}
	if len(platform.ComputeOf[platform.AutoMode](r.Resolved).BuiltIn) > 0 && (p.NodeProxy != nil || p.CaBundle != "" || p.KmsKeyArn != "") {
		faults.Warn(fault.At("cluster", "autoMode"), "", "has built-in pools, whose nodes take no kmsKeyArn, nodeProxy or caBundle",
			"set `builtInPools: []`, and add an entry to nodePools")
	}
	for _, cluster := range p.importedOf("aws_eks_cluster") {
		if p.hasAutoMode() && !cluster.Compute.Enabled {
			faults.Add(fault.At("cluster", "autoMode"), "", "is not on in the imported cluster",
				"first switch on compute_config, storage_config and elastic_load_balancing among the imported resources")
		}
		if p.Addons.Karpenter != nil && cluster.Access.Mode == "CONFIG_MAP" {
			faults.Add(fault.At("addons", "karpenter"), "", "needs access entries, which the cluster has not switched on",
				"set its authentication_mode to API_AND_CONFIG_MAP among the imported resources")
		}
	}
}
