package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/installer"
)

var coredns = addon.Descriptor{
	Path:           fault.At("addons", "coredns"),
	ID:             "coredns",
	EksName:        "coredns",
	Bundled:        true,
	Pods:           addon.Pods{Replicas: 2},
	TolerationsKey: "tolerations",
	Tier:           addon.DNS,
}

func init() { installer.Register(coredns, resolveCoredns) }

func resolveCoredns(o AddonOptions, d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := EksAddonOptions{AddonOptions: o}.resolve(d, p)
	if !p.HasNodes || p.Adopted {
		a.Install = nil
	}
	return a
}
