package config

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/installer"
)

func (r *resolution) resolveAddons() {
	p, around := r.options, r.aroundAddons()
	addons := p.Addons
	if p.Efs != nil {
		addons.EfsCsi = cmp.Or(addons.EfsCsi, &constructs.EksAddonOptions{})
	}
	if p.needsCertManager() {
		addons.CertManager = cmp.Or(addons.CertManager, &constructs.CertManagerOptions{})
	}
	r.resolveFields(reflect.ValueOf(addons), around)
	r.resolveHyperPodAddons(around)
	for _, name := range sortedKeys(p.Addons.Eks) {
		path := fault.At("addons", "eks", name)
		switch d, known := addon.ByEksName(name); {
		case !known || slices.Equal(d.Path, path):
		case !d.AlsoInEks:
			r.faults.Add(path, name, "has a section of its own", "write it as "+d.Path.String())
			continue
		case slices.ContainsFunc(r.AddOns, func(a platform.AddOn) bool { return a.EksName == name }):
			r.faults.Add(path, name, "is the same add-on as "+d.Path.String(), "remove it here")
			continue
		default:
			r.Renamed[d.Path.String()] = path.String()
		}
		r.resolveAddon(path, reflect.ValueOf(new(p.Addons.Eks[name])), around)
	}
	r.resolveLustreDriver(around)
	for i, a := range r.AddOns {
		if a.Tier == addon.DNS && r.OnlyAutoMode() {
			r.AddOns[i].Install = nil
		}
	}
	slices.SortFunc(r.AddOns, platform.InstallOrder)
}

// resolveFields goes by reflection, so that a field of Addons is all that this package needs of an add-on.
func (r *resolution) resolveFields(section reflect.Value, around installer.Platform) {
	for field, value := range section.Fields() {
		switch {
		case field.Anonymous:
			r.resolveFields(value, around)
		case value.Kind() == reflect.Struct, value.Kind() == reflect.Pointer && !value.IsNil():
			r.resolveAddon(fault.At("addons", field.Tag.Get("yaml")), value, around)
		}
	}
}

// resolveAddon takes a pointer for an add-on that is switched on by name.
func (r *resolution) resolveAddon(path fault.Path, value reflect.Value, around installer.Platform) {
	a := platform.AddOn{Named: value.Kind() == reflect.Pointer, Tuned: !reflect.Indirect(value).IsZero()}
	options := reflect.Indirect(value).Interface()
	if embedded := reflect.Indirect(value).FieldByName("AddonOptions"); embedded.IsValid() {
		a.Tuning, _ = reflect.TypeAssert[constructs.AddonOptions](embedded)
	}
	switch typed := options.(type) {
	case constructs.AddonOptions:
		a.Tuning = typed
	case constructs.EksAddonOptions:
		a.EksOptions = &typed
	case NodeTerminationHandler:
		options, around = typed.NodeTerminationHandlerOptions, r.aroundTerminationHandler(path, typed, around)
	case DevicePlugin:
		options = typed.DevicePluginOptions
		if !*cmp.Or(typed.Enabled, new(true)) {
			around.Devices = nil
		}
	}
	if a.AddOn = installer.Resolve(path, options, around); a.Unneeded {
		r.faults.Nest(path, a.Faults)
		return
	}
	r.AddOns = append(r.AddOns, a)
}

// aroundAddons gathers what the other sections mean for add-ons.
func (r *resolution) aroundAddons() installer.Platform {
	p, groups := r.options, platform.ComputeOf[platform.NodeGroups](r.Resolved)
	around := installer.Platform{
		Region: r.Region, ImageMirror: r.ImageMirror, Adopted: r.Adopted, RetainVolumes: p.protects(stackgraph.Addons),
		HasNodes: r.HasNodes(), HasPrivateNodes: r.HasPrivateNodes(), NoInternet: r.NoInternet(), NoPublicSubnets: len(r.Vpc.PublicSubnets) == 0,
		FixedSize: len(groups) > 0 && !slices.ContainsFunc(groups, func(g platform.NodeGroup) bool { return g.Max > g.Min }),
	}
	around.Sidecars = p.Addons.Istio != nil && p.Addons.Istio.WithDefaults().Mode == constructs.IstioSidecar
	if p.Cluster != nil {
		around.KubernetesVersion = p.Cluster.Version
	}
	if slices.ContainsFunc(r.Compute, platform.Compute.BringsDevicePlugins) {
		return around
	}
	for _, pool := range r.Pools() {
		for _, device := range pool.Devices {
			around.Devices = append(around.Devices, string(device))
			if !pool.Public {
				around.PrivateDevices = append(around.PrivateDevices, string(device))
			}
		}
	}
	return around
}

func (r *resolution) namesAnAddon() bool {
	return slices.ContainsFunc(r.AddOns, func(a platform.AddOn) bool { return a.Named })
}
