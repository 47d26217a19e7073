package eks

import (
	"context"

	"github.com/drydock/drydock/internal/emulator/customkinds"
)

// switched is zero unless it was given, since EKS gives back only what it was.
type switched struct {
	Enabled *bool `json:"enabled"`
}

func (s switched) on() bool { return s.Enabled != nil && *s.Enabled }

type computeConfig struct {
	switched
	NodePools []string `json:"nodePools,omitempty"`
	NodeRole  string   `json:"nodeRoleArn,omitempty"`
}

type storageConfig struct {
	BlockStorage switched `json:"blockStorage"`
}

// autoNodeEntry is the type of access entry that Auto Mode's nodes join by.
const autoNodeEntry = "EC2"

func (spec *clusterSpec) checkAutoMode() error {
	compute := spec.Compute
	switch {
	case compute.on() != spec.Storage.BlockStorage.on() || compute.on() != spec.Network.LoadBalancing.on():
		return invalidParameter("For EKS Auto Mode, please ensure that all required configs, including computeConfig, kubernetesNetworkConfig, and blockStorage are all either fully enabled or fully disabled.")
	case !compute.on():
		return nil
	case spec.Access.AuthenticationMode == configMapMode:
		return invalidParameter("EKS Auto Mode needs the authentication mode API or API_AND_CONFIG_MAP")
	case (len(compute.NodePools) == 0) != (compute.NodeRole == ""):
		return invalidParameter("Compute Config's nodePools and nodeRoleArn must be given together, or not at all")
	}
	return nil
}

func (s *Service) enableAutoMode(c *cluster) {
	if !c.Compute.on() {
		return
	}
	if c.Compute.NodeRole != "" {
		_, _ = s.createAccessEntry(c, accessEntrySpec{Principal: c.Compute.NodeRole, Type: autoNodeEntry}) // unless it has one
	}
	s.enable(c, customkinds.AutoMode, func(err error) { c.Status, c.Health = "FAILED", unhealthy("InternalFailure", err) })
}

func (s *Service) enable(c *cluster, part string, failed func(error)) {
	s.then(func(ctx context.Context, plane DataPlane) error { return plane.Enable(ctx, c.Name, part) }, failed)
}
