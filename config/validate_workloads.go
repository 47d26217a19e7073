package config

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/suggest"
)

// addonNamespaces lists the namespaces that the platform's add-ons create.
func (p *Platform) addonNamespaces() []string {
	var namespaces []string
	if istio := p.Addons.Istio; istio != nil {
		namespaces = append(namespaces, constructs.IstioNamespace)
		if istio.WithDefaults().Gateway != constructs.NoGateway {
			namespaces = append(namespaces, constructs.IstioGatewayNamespace)
		}
	}
	for name, options := range p.Addons.EksAddons() {
		if namespace := options.WithDefaults(name).Namespace; namespace != "" {
			namespaces = append(namespaces, namespace)
		}
	}
	slices.Sort(namespaces)
	return namespaces
}

func (p *Platform) checkNamespaces(faults *fault.List) {
	ofAddons := p.addonNamespaces()
	for _, name := range sortedKeys(p.Namespaces) {
		path := fault.At("namespaces", name)
		faults.Nest(path, p.Namespaces[name].Validate(name))
		switch {
		case !slices.Contains(ofAddons, name):
		case name == constructs.IstioNamespace || name == constructs.IstioGatewayNamespace:
			faults.Add(path, name, "belongs to addons.istio", "remove it here")
		case !p.Namespaces[name].WithDefaults(name).Existing:
			faults.Add(path, name, "is created by an add-on", "remove it here, or give it `existing: true`")
		}
	}
}

func (p *Platform) checkNamespaceExists(faults *fault.List, path fault.Path, namespace string) {
	known := slices.Concat(sortedKeys(p.Namespaces), check.BuiltInNamespaces(), p.addonNamespaces())
	if !check.Namespace.Matches(namespace) || slices.Contains(known, namespace) {
		return
	}
	remedy := "add it under namespaces, with `existing: true` if something else creates it"
	if closest, ok := suggest.Closest(namespace, known); ok {
		remedy = "did you mean " + closest + "? Otherwise " + remedy
	}
	faults.Add(path, namespace, "is not a namespace of this platform", remedy)
}

// roleHolder is a service account that some section gives a role.
type roleHolder struct {
	path fault.Path
	// account is namespace/name.
	account string
	binding constructs.Binding
}

func (p *Platform) roleHolders() []roleHolder {
	var holders []roleHolder
	a := p.Addons
	if a.EbsCsi != nil {
		holders = append(holders, roleHolder{fault.At("addons", "ebsCsi"), "kube-system/ebs-csi-controller-sa", a.EbsCsi.Binding})
	}
	if a.ClusterAutoscaler != nil {
		holders = append(holders, roleHolder{fault.At("addons", "clusterAutoscaler"), "kube-system/cluster-autoscaler", a.ClusterAutoscaler.Binding})
	}
	if a.LoadBalancerController != nil {
		holders = append(holders, roleHolder{fault.At("addons", "loadBalancerController"), "kube-system/aws-load-balancer-controller", a.LoadBalancerController.Binding})
	}
	if p.Lustre != nil && p.Lustre.Driver.DynamicProvisioning {
		holders = append(holders, roleHolder{fault.At("lustre", "driver"), "kube-system/fsx-csi-controller-sa", p.Lustre.Driver.Binding})
	}
	addons := a.EksAddons()
	for _, name := range sortedKeys(addons) {
		if options := addons[name].WithDefaults(name); options.ServiceAccount != "" {
			holders = append(holders, roleHolder{eksAddonPath(name), options.Namespace + "/" + options.ServiceAccount, options.Binding})
		}
	}
	for _, name := range sortedKeys(p.Identities) {
		options := p.Identities[name].WithDefaults(name)
		holders = append(holders, roleHolder{fault.At("identities", name), options.Namespace + "/" + options.ServiceAccount, options.Binding})
	}
	return holders
}

func (p *Platform) checkIdentities(faults *fault.List) {
	for _, name := range sortedKeys(p.Identities) {
		check.Name.Require(faults, fault.At("identities", name), name)
		faults.Nest(fault.At("identities", name), p.Identities[name].Validate(name))
		p.checkNamespaceExists(faults, fault.At("identities", name, "namespace"), p.Identities[name].Namespace)
	}
	first := map[string]fault.Path{}
	for _, holder := range p.roleHolders() {
		if earlier, taken := first[holder.account]; taken {
			faults.Add(holder.path, holder.account, "already belongs to "+earlier.String()+", and a service account has one role", "give the permissions there, or name another account")
		} else {
			first[holder.account] = holder.path
		}
	}
}

func (p *Platform) checkChartIdentity(faults *fault.List, chartName string) {
	chart := p.Charts[chartName]
	identity, defined := p.Identities[chart.Identity]
	switch {
	case chart.Identity == "":
		if chart.ServiceAccountPath != "" {
			faults.Add(fault.At("charts", chartName, "serviceAccountPath"), chart.ServiceAccountPath, "is used only with an identity", "set identity, or remove it")
		}
	case !defined:
		faults.Add(fault.At("charts", chartName, "identity"), chart.Identity, "is not under identities", "add it there, or "+check.Choose(chart.Identity, sortedKeys(p.Identities)))
	default:
		identity = identity.WithDefaults(chart.Identity)
		faults.Nest(fault.At("charts", chartName), chart.ValidateIdentity(identity.Namespace, identity.ServiceAccount))
	}
}
