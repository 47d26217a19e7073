package config

import (
	"encoding/json"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/yamlfile"
)

// importsFile is the file that `imports` names. Its keys are stacks.
type importsFile struct {
	Network constructs.ImportSet `yaml:"network"`
	Cluster constructs.ImportSet `yaml:"cluster"`
	Nodes   constructs.ImportSet `yaml:"nodes"`
	Addons  constructs.ImportSet `yaml:"addons"`
}

func (p *Platform) readImports(path string) fault.List {
	file, document, faults := yamlfile.ReadVerbatim[importsFile](path)
	p.imported = map[string]constructs.ImportSet{
		stackgraph.Network: file.Network, stackgraph.Cluster: file.Cluster, stackgraph.Nodes: file.Nodes, stackgraph.Addons: file.Addons,
	}
	if document == nil {
		return faults
	}
	for _, stack := range sortedKeys(p.imported) {
		faults.Nest(fault.At(stack), p.imported[stack].Validate())
	}
	switch clusters := file.Cluster.Of("aws_eks_cluster"); {
	case len(clusters) > 1:
		faults.Add(fault.At(stackgraph.Cluster, clusters[1]), "", "is a second cluster", "give each cluster a configuration of its own")
	case len(clusters) == 0:
		faults.Add(fault.At(stackgraph.Cluster), "", "has no aws_eks_cluster", "put it back; to remove the cluster, destroy it")
	default:
		if _, given := file.Cluster[clusters[0]].Arguments["version"]; given {
			faults.Add(fault.At(stackgraph.Cluster, clusters[0], "arguments", "version"), "", "is not read",
				"remove it, and set cluster.version in the configuration")
		}
	}
	return document.Locate(faults)
}

// importedArguments are those that other sections must agree with.
type importedArguments struct {
	Name           string `json:"name"`
	AddonName      string `json:"addon_name"`
	Namespace      string `json:"namespace"`
	ServiceAccount string `json:"service_account"`
	Access         struct {
		Mode string `json:"authentication_mode"`
	} `json:"access_config"`
	Compute struct {
		Enabled bool `json:"enabled"`
	} `json:"compute_config"`
	Network struct {
		Family string `json:"ip_family"`
	} `json:"kubernetes_network_config"`
}

func (p *Platform) importedOf(resourceType string) []importedArguments {
	var all []importedArguments
	for _, stack := range sortedKeys(p.imported) {
		for _, address := range p.imported[stack].Of(resourceType) {
			var arguments importedArguments
			text, _ := json.Marshal(p.imported[stack][address].Arguments)
			_ = json.Unmarshal(text, &arguments) // an argument of another shape is the provider's to report
			all = append(all, arguments)
		}
	}
	return all
}

// checkAdopted refuses the sections that would collide with an adopted cluster, or need what only Drydock's own has.
func (p *Platform) checkAdopted(faults *fault.List, r *resolution) {
	if !r.Adopted {
		return
	}
	if p.imported == nil {
		faults.Add(fault.At("imports"), p.Imports, "has not been read", "get the platform from config.Load")
	}
	if p.Cluster == nil {
		faults.Add(fault.At("cluster"), "", "is missing, and imports needs it", "add a cluster section with the cluster's version")
	}
	if p.Network.Existing == nil {
		faults.Add(fault.At("network", "existing"), "", "is missing, and imports needs it", "name the cluster's VPC and subnets, even if they are imported")
	}
	for _, cluster := range p.importedOf("aws_eks_cluster") {
		if cluster.Name != p.Name {
			faults.Add(fault.At("name"), p.Name, "is not the name of the imported cluster, "+cluster.Name, "make them the same; EKS cannot rename a cluster")
		}
		p.checkAdoptedNodes(faults, cluster)
	}
	p.checkAdoptedAddons(faults, r)
}

func (p *Platform) checkAdoptedNodes(faults *fault.List, cluster importedArguments) {
	const noGroup, remedy = "needs a security group that an adopted cluster lacks", "use a cluster that Drydock creates"
	if p.HyperPod != nil {
		faults.Add(fault.At("hyperpod"), "", noGroup, remedy)
	}
	for _, name := range sortedKeys(p.NodeGroups) {
		switch group := p.NodeGroups[name]; {
		case cluster.Network.Family == "ipv6":
			faults.Add(fault.At("nodeGroups", name), "", "is for IPv4, and the cluster is IPv6", "add the group among the imported resources, with no id")
		case group.Efa:
			faults.Add(fault.At("nodeGroups", name, "efa"), "", noGroup, remedy)
		case group.SelfManaged && cluster.Access.Mode == "CONFIG_MAP":
			faults.Add(fault.At("nodeGroups", name, "selfManaged"), "", "needs access entries, which the cluster has not switched on",
				"set its authentication_mode to API_AND_CONFIG_MAP among the imported resources")
		}
	}
}

func (p *Platform) checkAdoptedAddons(faults *fault.List, r *resolution) {
	const remedy = "remove it here, and change it among the imported resources"
	for _, a := range r.AddOns {
		imported := slices.ContainsFunc(p.importedOf("aws_eks_addon"), func(i importedArguments) bool { return i.AddonName == a.EksName })
		switch {
		case a.Bundled && a.Tuned:
			faults.Add(a.Path, "", "is not read for an adopted cluster, which has its own", remedy)
		case imported && a.EksName != "" && (a.Named || a.Tuned):
			faults.Add(a.Path, "", "is imported too", remedy)
		}
	}
	for _, association := range p.importedOf("aws_eks_pod_identity_association") {
		for _, holder := range r.RoleHolders() {
			if holder.Account() == association.Namespace+"/"+association.ServiceAccount {
				faults.Add(holder.Path, holder.Account(), "has an imported role, and a service account has one",
					"remove that association first, or name another account")
			}
		}
	}
}
