package platform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// Fargate is a cluster's Fargate profiles.
type Fargate struct {
	// Profiles are by name.
	Profiles map[string]constructs.FargateProfileOptions
	// Logs says that the containers' output goes to CloudWatch.
	Logs bool
	Vpc  constructs.Vpc
}

// Stack implements Compute.
func (Fargate) Stack() string { return stackgraph.Nodes }

// SecurityGroupID implements Compute. It gives that of the nodes in the same stack: Fargate's own is EKS's, and mounts no Lustre.
func (Fargate) SecurityGroupID(c constructs.Cluster) string { return c.NodeSecurityGroupID }

// Endpoints implements Compute.
func (Fargate) Endpoints() []string { return nil }

// BringsDevicePlugins implements Compute.
func (Fargate) BringsDevicePlugins() bool { return false }

// Names lists the profiles in order.
func (f Fargate) Names() []string { return slices.Sorted(maps.Keys(f.Profiles)) }

// Pools implements Compute.
func (f Fargate) Pools() (pools []Pool) {
	for _, name := range f.Names() {
		profile := f.Profiles[name].WithDefaults(f.Vpc)
		pools = append(pools, Pool{
			Path: fault.At("fargateProfiles", name), Stack: f.Stack(), Zones: profile.Zones, RunsSystemPods: profile.SelectsCoredns(),
		})
	}
	return pools
}

// RunsCoredns reports whether a profile selects it.
func (f Fargate) RunsCoredns() bool {
	return f.first(constructs.FargateProfileOptions.SelectsCoredns) != ""
}

// Taking names the profile that takes every pod of a namespace, as drydock.yaml does, or returns "".
func (f Fargate) Taking(namespace string) string {
	return f.first(func(o constructs.FargateProfileOptions) bool { return o.Selects(namespace, nil) })
}

func (f Fargate) first(test func(constructs.FargateProfileOptions) bool) string {
	for _, name := range f.Names() {
		if test(f.Profiles[name]) {
			return "fargateProfiles." + name
		}
	}
	return ""
}

// OnlyFargate reports whether pods have nothing else to run on.
func (r *Resolved) OnlyFargate() bool {
	return len(r.Compute) == 1 && len(ComputeOf[Fargate](r).Profiles) > 0
}

// Validate implements Compute.
func (f Fargate) Validate(r *Resolved) (faults fault.List) {
	section := fault.At("fargateProfiles")
	for _, name := range f.Names() {
		faults.Nest(fault.At("fargateProfiles", name), f.Profiles[name].Validate(name, r.Vpc))
	}
	switch {
	case len(faults) > 0:
		return faults
	case r.Adopted:
		faults.Add(section, "", "need settings of coredns and of security groups that are imported",
			"add the profiles among the imported resources, with no id")
		return faults
	case r.OnlyFargate() && !f.RunsCoredns():
		faults.Add(section, "", "do not select coredns, and the cluster has no nodes", "add the selector {namespace: kube-system}")
		return faults
	case strings.HasPrefix(r.Region, "us-gov-"):
		faults.Warn(section, "", "may not be offered for EKS in "+r.Region, "ask AWS before you deploy")
	}
	if _, listed := r.Namespaces[constructs.FargateLogsNamespace]; listed && f.Logs {
		faults.Add(fault.At("namespaces", constructs.FargateLogsNamespace), "", "is created for Fargate's logs",
			"remove it here, or write `fargateLogs: false` to set the log router up yourself")
	}
	return append(faults, f.checkWorkloads(r)...)
}

// checkWorkloads reports each add-on and identity once, for the first reason why it would not work on Fargate.
func (f Fargate) checkWorkloads(r *Resolved) (faults fault.List) {
	for _, a := range r.AddOns {
		if a.Tier != addon.WithCluster { // those run on nodes if there are any, and are not missed otherwise
			faults.Nest(a.Path, f.checkAddon(r, a))
		}
	}
	for _, holder := range r.RoleHolders() {
		isDaemon := holder.ServiceAccount == "aws-node"
		reported := slices.ContainsFunc(faults, func(other fault.Fault) bool { return slices.Equal(other.Path, holder.Path) })
		profile := f.Taking(holder.Namespace)
		if r.OnlyFargate() {
			profile = cmp.Or(profile, "fargateProfiles")
		}
		if !holder.Irsa && !isDaemon && !reported && profile != "" {
			faults.Add(holder.Path, holder.Account(), "gets its role by Pod Identity, which Fargate lacks, and "+profile+" takes its pods",
				"write `binding: irsa` where the section has that key, or have nodes run it")
		}
	}
	return faults
}

func (f Fargate) checkAddon(r *Resolved, a AddOn) (faults fault.List) {
	namespace := cmp.Or(a.Namespace, cmp.Or(a.Namespaces...), "kube-system")
	selected := f.first(func(o constructs.FargateProfileOptions) bool { return o.MaySelect(namespace) }) != ""
	const onNodes = "add a node group, or remove it"
	switch only := r.OnlyFargate(); {
	case only && a.EksName == "aws-ebs-csi-driver":
		faults.Add(nil, "", "makes EBS volumes, which no pod on Fargate can mount", onNodes)
	case only && (a.Pods.PerNode > 0 || a.Tier == addon.WithVolumes):
		faults.Add(nil, "", "needs a DaemonSet, and Fargate runs none", onNodes)
	case only && a.Tier == addon.Mesh:
		faults.Add(nil, "", "needs privileged containers or a DaemonSet, and Fargate runs neither", onNodes)
	case only && a.Pods.Replicas > 0 && !selected:
		faults.Add(nil, "", "has nowhere to run, since no Fargate profile selects its namespace", "add the selector {namespace: "+namespace+"}")
	case a.EksName == "aws-efs-csi-driver" && f.Taking(namespace) != "":
		faults.Add(nil, "", "has a privileged controller, which Fargate refuses, and "+f.Taking(namespace)+" takes it",
			"narrow that selector by labels, such as k8s-app: kube-dns for coredns alone")
	}
	for i, member := range a.Labels.Namespaces {
		if profile := f.Taking(member); profile != "" && len(faults) == 0 {
			faults.Add(fault.At(a.Labels.Option, fault.Index(i)), member, "runs on Fargate by "+profile+", where the mesh cannot redirect traffic",
				"take it out of one of the two")
		}
	}
	return faults
}
