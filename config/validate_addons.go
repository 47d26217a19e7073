package config

import "github.com/drydock/drydock/fault"

// named lists the optional add-ons that are switched on, by their keys.
func (a Addons) named() []string {
	if a.EbsCsi != nil {
		return []string{"ebsCsi"}
	}
	return nil
}

// installed lists every add-on that a cluster with nodes gets, by its key.
func (a Addons) installed() []string {
	return append([]string{"coredns", "kubeProxy", "podIdentityAgent", "vpcCni"}, a.named()...)
}

func (p *Platform) checkAddons(faults *fault.List) {
	faults.Nest(fault.At("addons"), p.Addons.Validate())
	faults.Nest(fault.At("addons", "coredns"), p.Addons.Coredns.Validate())
	if p.Addons.EbsCsi != nil {
		faults.Nest(fault.At("addons", "ebsCsi"), p.Addons.EbsCsi.Validate())
	}
}
