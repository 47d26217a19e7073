package config

import (
	"reflect"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/synth/installer"
)

// resolveHyperPodAddons adds those that the hyperpod section names.
func (r *resolution) resolveHyperPodAddons(around installer.Platform) {
	h := r.options.HyperPod
	if h == nil {
		return
	}
	if len(h.Teams) > 0 {
		around.UsedNamespaces = r.usedNamespaces()
		r.resolveAddon(fault.At("hyperpod", "teams"), reflect.ValueOf(&h.HyperPodTeamsOptions), around)
		r.AddOns[len(r.AddOns)-1].Tuning = h.TaskGovernance // which has a key of its own
	}
	if h.TrainingOperator != nil {
		r.resolveAddon(fault.At("hyperpod", "trainingOperator"), reflect.ValueOf(h.TrainingOperator), around)
	}
	if h.Observability != nil {
		r.resolveAddon(fault.At("hyperpod", "observability"), reflect.ValueOf(h.Observability), around)
	}
}

// needsCertManager reports whether the training operator is on, and nothing else in the configuration installs what it needs.
func (p *Platform) needsCertManager() bool {
	const name = "cert-manager"
	if p.HyperPod == nil || p.HyperPod.TrainingOperator == nil {
		return false
	}
	_, asAddon := p.Addons.Eks[name]
	_, asChart := p.Charts[name]
	_, inHyperPodsChart := p.HyperPod.Chart.Values[name]
	return !asAddon && !asChart && !inHyperPodsChart
}

// usedNamespaces lists those that the configuration puts something in.
func (r *resolution) usedNamespaces() []string {
	p := r.options
	used := sortedKeys(p.Namespaces)
	for _, fileSystem := range r.Lustres() {
		for _, claim := range fileSystem.Volumes.Claims {
			namespace, _, _ := strings.Cut(claim, "/")
			used = append(used, namespace)
		}
	}
	for _, chart := range p.Charts {
		used = append(used, chart.Namespace)
	}
	for _, entry := range p.Manifests {
		used = append(used, entry.Namespace)
	}
	for _, identity := range p.Identities {
		used = append(used, identity.Namespace)
	}
	return used
}
