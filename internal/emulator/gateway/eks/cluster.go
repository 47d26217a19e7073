package eks

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/limitation"
)

// clusterSpec is what CreateCluster takes and DescribeCluster gives back.
// Raw fields are only stored.
type clusterSpec struct {
	tagged
	Name               string          `json:"name"`
	Version            string          `json:"version"`
	RoleARN            string          `json:"roleArn"`
	VPC                vpcConfig       `json:"resourcesVpcConfig"`
	Network            networkConfig   `json:"kubernetesNetworkConfig"`
	Access             accessConfig    `json:"accessConfig"`
	Logging            logging         `json:"logging"`
	DeletionProtection bool            `json:"deletionProtection"`
	DefaultAddons      *bool           `json:"bootstrapSelfManagedAddons,omitempty"`
	Compute            computeConfig   `json:"computeConfig,omitzero"`
	Storage            storageConfig   `json:"storageConfig,omitzero"`
	Scaling            json.RawMessage `json:"controlPlaneScalingConfig,omitempty"`
	RemoteNetwork      json.RawMessage `json:"remoteNetworkConfig,omitempty"`
	Encryption         json.RawMessage `json:"encryptionConfig,omitempty"`
	UpgradePolicy      json.RawMessage `json:"upgradePolicy,omitempty"`
	ZonalShift         json.RawMessage `json:"zonalShiftConfig,omitempty"`
}

type vpcConfig struct {
	SubnetIDs              []string `json:"subnetIds"`
	SecurityGroupIDs       []string `json:"securityGroupIds,omitempty"`
	PublicAccess           *bool    `json:"endpointPublicAccess"`
	PrivateAccess          *bool    `json:"endpointPrivateAccess"`
	PublicAccessCIDRs      []string `json:"publicAccessCidrs,omitempty"`
	VPCID                  string   `json:"vpcId"`
	ClusterSecurityGroupID string   `json:"clusterSecurityGroupId"`
}

type networkConfig struct {
	ServiceCIDR     string   `json:"serviceIpv4Cidr,omitempty"`
	ServiceIPv6CIDR string   `json:"serviceIpv6Cidr,omitempty"`
	LoadBalancing   switched `json:"elasticLoadBalancing,omitzero"`
	IPFamily        string   `json:"ipFamily"`
}

type accessConfig struct {
	AuthenticationMode string `json:"authenticationMode"`
	AdmitCreator       *bool  `json:"bootstrapClusterCreatorAdminPermissions,omitempty"`
}

type cluster struct {
	clusterSpec
	ARN             string `json:"arn"`
	Status          string `json:"status"`
	CreatedAt       int64  `json:"createdAt"`
	PlatformVersion string `json:"platformVersion"`
	Endpoint        string `json:"endpoint"`
	Health          health `json:"health"`
	CA              struct {
		Data string `json:"data"`
	} `json:"certificateAuthority"`
	Identity struct {
		OIDC struct {
			Issuer string `json:"issuer"`
		} `json:"oidc"`
	} `json:"identity"`

	creator       string
	hasCNI        bool
	zones         []string
	nodeGroups    map[string]*nodeGroup
	addons        map[string]*addon
	accessEntries map[string]*accessEntry
	associations  map[string]*association
	updates       map[string]*update

	fargateProfiles   map[string]*fargateProfile
	capabilities      map[string]*capability
	identityProviders map[string]*identityProvider
}

const (
	configMapMode  = "CONFIG_MAP"
	defaultVersion = "1.36"
)

func (s *Service) routeClusters() {
	route(s, "POST /clusters", "cluster", s.createCluster)
	route(s, "GET /clusters", "clusters", func(*http.Request, none) ([]string, error) { return names(s.clusters), nil })
	routeIn(s, "GET", "", "cluster", func(c *cluster, _ *http.Request, _ none) (*cluster, error) { return c, nil })
	routeIn(s, "DELETE", "", "cluster", s.deleteCluster)
}

func (s *Service) createCluster(r *http.Request, spec clusterSpec) (*cluster, error) {
	if _, exists := s.clusters[spec.Name]; exists {
		return nil, inUse("Cluster already exists with name: %s", spec.Name)
	}
	if err := s.account.CheckRole(r.Context(), spec.RoleARN); err != nil {
		return nil, err
	}
	network, err := s.account.Network(r.Context(), spec.VPC.SubnetIDs)
	if err != nil {
		return nil, err
	}
	if err := spec.checkFamily(network); err != nil {
		return nil, err
	}
	spec.fillDefaults(network)
	if err := cmp.Or(spec.check(network), spec.checkAutoMode()); err != nil {
		return nil, err
	}
	server, err := s.servers(r.Context(), s.place.Region, spec.Name)
	if err != nil {
		return nil, limitation.New("the cluster's API server did not start: %v", err)
	}
	spec.VPC.ClusterSecurityGroupID, err = s.account.CreateSecurityGroup(r.Context(), network.VPCID, spec.Name)
	if err != nil {
		return nil, err
	}
	c := &cluster{
		clusterSpec:     spec,
		ARN:             s.place.ARN("eks", "cluster/"+spec.Name),
		Status:          statusActive,
		CreatedAt:       now(),
		PlatformVersion: "eks.1",
		Endpoint:        server.URL,
		hasCNI:          spec.DefaultAddons == nil || *spec.DefaultAddons,
		zones:           network.Zones,
		nodeGroups:      map[string]*nodeGroup{},
		addons:          map[string]*addon{},
		accessEntries:   map[string]*accessEntry{},
		associations:    map[string]*association{},
		updates:         map[string]*update{},

		fargateProfiles:   map[string]*fargateProfile{},
		capabilities:      map[string]*capability{},
		identityProviders: map[string]*identityProvider{},
	}
	c.CA.Data = base64.StdEncoding.EncodeToString(server.CA)
	c.Identity.OIDC.Issuer = fmt.Sprintf("https://oidc.eks.%s.amazonaws.com/id/%s", s.place.Region, strings.ToUpper(newID()))
	s.clusters[c.Name] = c
	s.occupy(c)
	s.admitCreator(c, r.Header.Get(CallerHeader))
	s.enableAutoMode(c)
	if c.Network.IPFamily == "ipv6" {
		c.Network.ServiceCIDR, c.Network.ServiceIPv6CIDR = "", "fd00:ec2::/108"
	}
	c.DefaultAddons, c.Access.AdmitCreator = nil, nil // EKS gives neither back
	return c, nil
}

func (c *cluster) holderName() string { return "EKS cluster " + c.Name }

func (s *Service) occupy(c *cluster) {
	s.account.Occupy(c.holderName(), slices.Concat(c.VPC.SubnetIDs, c.VPC.SecurityGroupIDs, []string{c.VPC.ClusterSecurityGroupID})...)
}

func (spec *clusterSpec) fillDefaults(network Network) {
	spec.Version = cmp.Or(spec.Version, defaultVersion)
	spec.VPC.VPCID = network.VPCID
	spec.VPC.PublicAccess = cmp.Or(spec.VPC.PublicAccess, new(true))
	spec.VPC.PrivateAccess = cmp.Or(spec.VPC.PrivateAccess, new(false))
	if len(spec.VPC.PublicAccessCIDRs) == 0 && *spec.VPC.PublicAccess {
		spec.VPC.PublicAccessCIDRs = []string{"0.0.0.0/0"}
	}
	// EKS takes whichever of its two ranges is clear of the VPC.
	serviceCIDR := "10.100.0.0/16"
	if netip.MustParsePrefix("10.0.0.0/8").Overlaps(network.CIDR) {
		serviceCIDR = "172.20.0.0/16"
	}
	spec.Network.ServiceCIDR = cmp.Or(spec.Network.ServiceCIDR, serviceCIDR)
	spec.Network.IPFamily = cmp.Or(spec.Network.IPFamily, "ipv4")
	spec.Access.AuthenticationMode = cmp.Or(spec.Access.AuthenticationMode, configMapMode)
	if spec.UpgradePolicy == nil {
		spec.UpgradePolicy = json.RawMessage(`{"supportType":"EXTENDED"}`)
	}
}

func (s *Service) deleteCluster(c *cluster, r *http.Request, _ none) (*cluster, error) {
	if c.DeletionProtection {
		return nil, invalidRequest("Cluster %s has deletion protection enabled", c.Name)
	}
	if len(c.nodeGroups) > 0 {
		return nil, inUse("Cluster has nodegroups attached")
	}
	if len(c.fargateProfiles) > 0 {
		return nil, inUse("Cluster has Fargate profiles attached")
	}
	s.account.Release(c.holderName())
	if err := s.account.DeleteSecurityGroup(r.Context(), c.VPC.ClusterSecurityGroupID); err != nil {
		return nil, err
	}
	delete(s.clusters, c.Name)
	for name := range c.addons {
		s.uninstall(c, name)
	}
	c.Status = "DELETING"
	return c, nil
}
