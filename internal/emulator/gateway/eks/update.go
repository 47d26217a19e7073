package eks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// update is the record of a change, which callers poll until it has succeeded.
type update struct {
	ID        string        `json:"id"`
	Type      string        `json:"type"`
	Status    string        `json:"status"`
	CreatedAt int64         `json:"createdAt"`
	Errors    []updateError `json:"errors,omitempty"`
}

type updateError struct {
	Code    string `json:"errorCode"`
	Message string `json:"errorMessage"`
}

// failAs returns what marks the update as failed.
func (u *update) failAs(code string) func(error) {
	return func(err error) { u.Status, u.Errors = "Failed", []updateError{{codeOf(err, code), err.Error()}} }
}

func (c *cluster) recordUpdate(kind string) *update {
	u := &update{ID: newID(), Type: kind, Status: "Successful", CreatedAt: now()}
	c.updates[u.ID] = u
	return u
}

func (s *Service) routeUpdates() {
	routeIn(s, "POST", "/update-config", "update", s.updateClusterConfig)
	routeIn(s, "POST", "/updates", "update", updateClusterVersion)
	routeIn(s, "GET", "/updates/{id}", "update", func(c *cluster, r *http.Request, _ none) (*update, error) {
		return find(c.updates, "update", r.PathValue("id"))
	})
}

type clusterChange struct {
	VPC                vpcConfig       `json:"resourcesVpcConfig"`
	Access             accessConfig    `json:"accessConfig"`
	Logging            *logging        `json:"logging"`
	DeletionProtection *bool           `json:"deletionProtection"`
	UpgradePolicy      json.RawMessage `json:"upgradePolicy"`
	ZonalShift         json.RawMessage `json:"zonalShiftConfig"`
	Scaling            json.RawMessage `json:"controlPlaneScalingConfig"`
	RemoteNetwork      json.RawMessage `json:"remoteNetworkConfig"`
	Compute            *computeConfig  `json:"computeConfig"`
	Storage            storageConfig   `json:"storageConfig"`
	Network            networkConfig   `json:"kubernetesNetworkConfig"`
}

// authenticationModes are in the only order in which a cluster may pass through them.
var authenticationModes = []string{configMapMode, "API_AND_CONFIG_MAP", "API"}

func (s *Service) updateClusterConfig(c *cluster, r *http.Request, change clusterChange) (*update, error) {
	if len(change.VPC.SubnetIDs) > 0 {
		network, err := s.account.Network(r.Context(), change.VPC.SubnetIDs)
		if err != nil {
			return nil, err
		}
		if !slices.Equal(network.Zones, c.zones) {
			return nil, invalidParameter("Provided subnets belong to the AZs %v. But they should belong to the exact set of AZs %v in which subnets were provided during cluster creation.", network.Zones, c.zones)
		}
	}
	if mode := change.Access.AuthenticationMode; mode != "" {
		if slices.Index(authenticationModes, mode) < slices.Index(authenticationModes, c.Access.AuthenticationMode) {
			return nil, invalidParameter("Unsupported authentication mode update from %s to %s", c.Access.AuthenticationMode, mode)
		}
		c.Access.AuthenticationMode = mode
	}
	if change.Compute != nil {
		next := c.clusterSpec
		next.Compute, next.Storage, next.Network.LoadBalancing = *change.Compute, change.Storage, change.Network.LoadBalancing
		if err := next.checkAutoMode(); err != nil {
			return nil, err
		}
		c.clusterSpec = next
		s.enableAutoMode(c)
	}
	c.VPC.PublicAccess = cmp.Or(change.VPC.PublicAccess, c.VPC.PublicAccess)
	c.VPC.PrivateAccess = cmp.Or(change.VPC.PrivateAccess, c.VPC.PrivateAccess)
	replaceIfGiven(&c.VPC.SubnetIDs, change.VPC.SubnetIDs)
	replaceIfGiven(&c.VPC.SecurityGroupIDs, change.VPC.SecurityGroupIDs)
	replaceIfGiven(&c.VPC.PublicAccessCIDRs, change.VPC.PublicAccessCIDRs)
	replaceIfGiven(&c.UpgradePolicy, change.UpgradePolicy)
	replaceIfGiven(&c.ZonalShift, change.ZonalShift)
	replaceIfGiven(&c.Scaling, change.Scaling)
	replaceIfGiven(&c.RemoteNetwork, change.RemoteNetwork)
	c.Logging = *cmp.Or(change.Logging, &c.Logging)
	c.DeletionProtection = *cmp.Or(change.DeletionProtection, &c.DeletionProtection)
	s.occupy(c)
	return c.recordUpdate("ConfigUpdate"), nil
}

func replaceIfGiven[S ~[]E, E any](field *S, value S) {
	if value != nil {
		*field = value
	}
}

type logging struct {
	ClusterLogging []struct {
		Types   []string `json:"types"`
		Enabled bool     `json:"enabled"`
	} `json:"clusterLogging,omitempty"`
}

type versionChange struct {
	Version string `json:"version"`
}

func updateClusterVersion(c *cluster, _ *http.Request, change versionChange) (*update, error) {
	if step := minor(change.Version) - minor(c.Version); step != 1 {
		return nil, invalidParameter("Unsupported Kubernetes minor version update from %s to %s", c.Version, change.Version)
	}
	c.Version = change.Version
	return c.recordUpdate("VersionUpdate"), nil
}

// minor returns the 36 of "1.36", or 0 if the text is no version.
func minor(version string) int {
	var n int
	if _, err := fmt.Sscanf(version, "1.%d", &n); err != nil {
		return 0
	}
	return n
}
