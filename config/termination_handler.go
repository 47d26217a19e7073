package config

import (
	"cmp"
	"path"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/installer"
)

// NodeTerminationHandler tunes the handler of Spot interruptions, which is installed when a self-managed group has `spot`.
type NodeTerminationHandler struct {
	constructs.NodeTerminationHandlerOptions `yaml:",inline"`
	// Enabled, if false, leaves interruptions to something else. Default: true, unless the cluster is adopted,
	// has the same chart under `charts`, or has Spot nodes that cannot pull the image.
	Enabled *bool `yaml:"enabled"`
}

// aroundTerminationHandler decides whether the handler is installed. Left to its default, it gives way to whatever it would break.
func (r *resolution) aroundTerminationHandler(at fault.Path, h NodeTerminationHandler, around installer.Platform) installer.Platform {
	spot := slices.DeleteFunc(slices.Clone(platform.ComputeOf[platform.NodeGroups](r.Resolved)), func(g platform.NodeGroup) bool {
		return !g.SelfManaged || !g.Spot
	})
	around.HasPrivateNodes = slices.ContainsFunc(spot.Pools(), func(p platform.Pool) bool { return !p.Public })
	sealed := r.NoNat && around.HasPrivateNodes
	if c := r.options.Cluster; c != nil && c.EgressCidrs != nil && !slices.Contains(c.EgressCidrs, "0.0.0.0/0") {
		sealed = true
	}
	switch {
	case len(spot) == 0:
	case h.Enabled != nil:
		around.HandleSpot = *h.Enabled
	case r.Adopted || r.options.hasOwnTerminationHandler():
	case sealed && cmp.Or(h.ImageRegistry, r.ImageMirror) == "":
		r.faults.Warn(fault.At("nodeGroups", spot[0].Name, "spot"), "true",
			"gives nodes that are not drained before an interruption, since they cannot pull the termination handler's image",
			"copy it to ECR and set "+at.String()+".imageRegistry, or write `enabled: false` there")
	default:
		around.HandleSpot = true
	}
	return around
}

func (p *Platform) hasOwnTerminationHandler() bool {
	d, _ := addon.ByChart("aws-node-termination-handler")
	for name, chart := range p.Charts {
		if name == d.Chart.Release || path.Base(chart.Chart) == d.Chart.Name {
			return true
		}
	}
	return false
}
