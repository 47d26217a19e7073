package platform

import (
	"cmp"
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/installer"
)

// AddOn is an add-on that the platform has.
type AddOn struct {
	installer.AddOn
	// Named says that it is off unless the configuration names it.
	Named bool
	// Tuned says that some option of it is set.
	Tuned bool
	// Tuning holds the version and the values of one that EKS installs.
	Tuning constructs.AddonOptions
	// EksOptions are set for a plain constructs.EksAddon that is Named.
	EksOptions *constructs.EksAddonOptions
}

// InstallOrder sorts by tier. Within one the order shows only in depends_on: plain EKS add-ons, other EKS add-ons, charts.
func InstallOrder(a, b AddOn) int {
	rank := func(x AddOn) int { return min(len(x.ID), 1) + min(len(x.Chart.Name), 1) }
	return cmp.Or(cmp.Compare(a.Tier, b.Tier), rank(a)-rank(b), cmp.Compare(a.ID, b.ID), cmp.Compare(a.EksName, b.EksName))
}

// AddonNames lists the add-ons as a chart's `after` names them.
func (r *Resolved) AddonNames() (names []string) {
	for _, a := range r.AddOns {
		if a.Tier != addon.WithVolumes {
			names = append(names, a.Name())
		}
	}
	slices.Sort(names)
	return names
}

// EksAddons returns the add-ons that are a plain constructs.EksAddon, by EKS's names for them.
func (r *Resolved) EksAddons() map[string]constructs.EksAddonOptions {
	addons := map[string]constructs.EksAddonOptions{}
	for _, a := range r.AddOns {
		if a.EksOptions != nil {
			addons[a.EksName] = *a.EksOptions
		}
	}
	return addons
}

// RetainedClass returns the StorageClass that keeps a volume whose claim is deleted, if there is one.
func (r *Resolved) RetainedClass() string {
	return first(r.AddOns, func(a AddOn) bool { return a.RetainedClass != "" }).RetainedClass
}

// Endpoints lists the VPC endpoints that add-ons and compute need, which is none if nodes have a way out.
func (r *Resolved) Endpoints() (services []string) {
	if !r.NoInternet() {
		return nil
	}
	for _, a := range r.AddOns {
		services = append(services, a.Endpoints...)
	}
	for _, compute := range r.Compute {
		services = append(services, compute.Endpoints()...)
	}
	return services
}

// ValidateAddons reports what is wrong with each add-on, and between them.
func (r *Resolved) ValidateAddons() (faults fault.List) {
	for _, a := range r.AddOns {
		faults.Nest(a.Path, a.Faults)
		if a.NeedsInternet {
			r.checkImagesReachable(&faults, a.Path)
		}
		for _, conflict := range a.Conflicts {
			if slices.ContainsFunc(r.AddOns, func(other AddOn) bool { return slices.Equal(other.Path, conflict.With) }) {
				faults.Add(conflict.With, "", conflict.Problem, conflict.Remedy)
			}
		}
	}
	return faults
}

// checkImagesReachable is for a chart whose pods, on private nodes, pull from the internet.
func (r *Resolved) checkImagesReachable(faults *fault.List, path fault.Path) {
	if r.NoNat {
		faults.Add(path, "", "pulls its images from outside the VPC, and with `nat: none` private nodes cannot",
			"copy them to ECR and set imageMirror, or give the network a NAT gateway")
	}
}

// RoleHolder is a service account that some section gives a role.
type RoleHolder struct {
	installer.Role
	Path fault.Path
}

// Account returns namespace/name.
func (h RoleHolder) Account() string { return h.Namespace + "/" + h.ServiceAccount }

// RoleHolders lists those of the add-ons, and then the identities.
func (r *Resolved) RoleHolders() (holders []RoleHolder) {
	for _, a := range r.AddOns {
		if a.Role != nil {
			holders = append(holders, RoleHolder{*a.Role, a.Path})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Identities)) {
		o := r.Identities[name].WithDefaults(name)
		role := installer.Role{Namespace: o.Namespace, ServiceAccount: o.ServiceAccount, Irsa: o.Binding == constructs.Irsa}
		holders = append(holders, RoleHolder{role, fault.At("identities", name)})
	}
	return holders
}

// UsesPodIdentity reports whether any section gives pods a role through EKS Pod Identity.
func (r *Resolved) UsesPodIdentity() bool {
	return slices.ContainsFunc(r.RoleHolders(), func(h RoleHolder) bool { return !h.Irsa })
}
