package constructs

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/rename"
)

// NodeAuth says how self-managed nodes are admitted to a cluster.
type NodeAuth string

// The ways of admitting nodes.
const (
	NodeAuthAccessEntries NodeAuth = "accessEntries"
	NodeAuthAwsAuth       NodeAuth = "awsAuth"
)

var clusterLogTypes = []string{"api", "audit", "authenticator", "controllerManager", "scheduler"}

// EksClusterOptions are the `cluster` section of drydock.yaml.
type EksClusterOptions struct {
	// Version is the Kubernetes minor version, such as "1.36". Required.
	Version string `yaml:"version"`
	// ImageRevision is a marker of your choice, such as a date. Changing it moves every node image and every add-on without a version of its own
	// to the current release.
	ImageRevision string `yaml:"imageRevision"`

	// AutoMode has AWS run nodes, block storage and load balancers, alone or beside other nodes. Default: off.
	AutoMode *AutoModeOptions `yaml:"autoMode"`

	// Zones are the zones of the control plane's interfaces. They cannot change later. Default: the network's first two.
	Zones []string `yaml:"zones"`
	// Subnets is the kind of subnet that holds the control plane's interfaces: private, public or controlPlane. Default: controlPlane if the
	// network has such subnets, or else private.
	Subnets SubnetKind `yaml:"subnets"`
	// ServiceCidr is the range of Kubernetes Services, which cannot change later. Default: EKS picks one outside the VPC.
	ServiceCidr string `yaml:"serviceCidr"`

	// PublicAccessCidrs are the address ranges that may reach the Kubernetes API from the internet. Default: no public endpoint.
	PublicAccessCidrs []string `yaml:"publicAccessCidrs"`
	// PrivateAccessCidrs are the address ranges that may reach the API's private endpoint. Nodes always can. No tokens. Default: the VPC's range;
	// an empty list admits only nodes.
	PrivateAccessCidrs []string `yaml:"privateAccessCidrs"`
	// AllowFrom holds rules, under names of your choice, that admit more sources to the private endpoint, such as a security group.
	AllowFrom map[string]IngressRule `yaml:"allowFrom"`
	// SecurityGroupIDs are up to four more security groups for the control plane's interfaces.
	SecurityGroupIDs []string `yaml:"securityGroupIds"`
	// EgressCidrs are the ranges beyond the VPC and S3 that nodes and pods may send to. No tokens. Default: 0.0.0.0/0, or none if drydock.yaml
	// builds a network with no NAT and no public nodes.
	EgressCidrs []string `yaml:"egressCidrs"`
	// ProxyURL is an http, https or socks5 proxy through which the kubeconfig
	// and the providers reach the API. Default: none.
	ProxyURL string `yaml:"proxyUrl"`

	// Access admits IAM principals, under names of your choice. Whoever creates
	// the cluster is its admin unless an entry here has the policy clusterAdmin.
	Access map[string]AccessOptions `yaml:"access"`
	// NodeAuth is how nodes are admitted to the cluster: accessEntries or awsAuth. EKS allows no move from accessEntries to awsAuth, which is the
	// aws-auth ConfigMap. Default: accessEntries.
	NodeAuth NodeAuth `yaml:"nodeAuth"`
	// Irsa creates the OIDC provider that IAM roles for service accounts (IRSA) need. Default: false.
	Irsa bool `yaml:"irsa"`

	// Tags are AWS tags for the EKS cluster alone.
	Tags map[string]string `yaml:"tags"`
	// ZonalShift lets Application Recovery Controller move traffic out of an impaired zone.
	// Once it is deployed, turn it off with false, and not by removing it. Default: off.
	ZonalShift *bool `yaml:"zonalShift"`

	// LogTypes lists the control plane's logs that go to CloudWatch Logs: api, audit, authenticator, controllerManager or scheduler. Default: all;
	// an empty list logs nothing.
	LogTypes []string `yaml:"logTypes"`
	// LogRetentionDays is how many days the control plane's logs are kept. Default: 90.
	LogRetentionDays int `yaml:"logRetentionDays"`
	// KmsKeyArn is the KMS key that encrypts Secrets. It cannot change later. Default: the platform's key, or else a new one.
	KmsKeyArn string `yaml:"kmsKeyArn"`
	// RoleArn is the control plane's role, used as it is. Default: a new role.
	RoleArn                string `yaml:"roleArn"`
	ClusterIdentityOptions `yaml:",inline"`
	// Protect makes the control plane and its key refuse destroy and replacement. Default: true.
	Protect *bool `yaml:"protect"`
}

// WithDefaults returns the options with every default filled in for a cluster in vpc.
func (o EksClusterOptions) WithDefaults(vpc Vpc) EksClusterOptions {
	if len(vpc.ControlPlaneSubnets) > 0 {
		o.Subnets = cmp.Or(o.Subnets, ControlPlaneSubnets)
	}
	o.Subnets = cmp.Or(o.Subnets, PrivateSubnets)
	if len(o.Zones) == 0 {
		zones := vpc.zonesWith(o.Subnets)
		o.Zones = zones[:min(len(zones), 2)]
	}
	o.Access = rename.Entries(o.Access, (*AccessOptions).oldKey)
	o.NodeAuth = cmp.Or(o.NodeAuth, NodeAuthAccessEntries)
	if o.LogTypes == nil {
		o.LogTypes = slices.Clone(clusterLogTypes)
	}
	o.AllowFrom = maps.Clone(o.AllowFrom)
	for name, rule := range o.AllowFrom {
		if rule.protocol() == "tcp" && rule.Ports == nil {
			rule.Ports = []string{"443"}
			o.AllowFrom[name] = rule
		}
	}
	o.LogRetentionDays = cmp.Or(o.LogRetentionDays, defaultLogRetentionDays)
	o.Protect = cmp.Or(o.Protect, new(true))
	return o
}

// Validate reports what is wrong with the options for a cluster in vpc.
func (o EksClusterOptions) Validate(vpc Vpc) fault.List {
	access := o.Access
	o = o.WithDefaults(vpc)
	var faults fault.List
	checkVersion(&faults, o.Version, time.Now())
	o.checkZones(&faults, vpc)
	o.checkServiceRange(&faults, vpc)
	o.checkPodNetwork(&faults, vpc)
	o.checkEndpoint(&faults, vpc)
	o.checkAutoMode(&faults, vpc)
	checkRuleCidrs(&faults, fault.At("egressCidrs"), o.EgressCidrs, "NodeSecurityGroupID")
	checkAccess(&faults, access)
	check.OneOf(&faults, fault.At("nodeAuth"), o.NodeAuth, NodeAuthAccessEntries, NodeAuthAwsAuth)
	check.Tags(&faults, fault.At("tags"), o.Tags)
	check.Each(&faults, fault.At("logTypes"), o.LogTypes, func(path fault.Path, name string) {
		check.OneOf(&faults, path, name, clusterLogTypes...)
	})
	check.LogRetention(&faults, fault.At("logRetentionDays"), o.LogRetentionDays)
	check.KmsKeyArn.Check(&faults, fault.At("kmsKeyArn"), o.KmsKeyArn)
	o.checkIdentities(&faults, o.RoleArn)
	check.RoleArn.Check(&faults, fault.At("roleArn"), o.RoleArn)
	return faults
}

func (o EksClusterOptions) checkZones(faults *fault.List, vpc Vpc) {
	vpc.checkPlacement(faults, o.Subnets, o.Zones, ControlPlaneSubnets)
	if len(o.Zones) == 1 {
		faults.Add(fault.At("zones"), o.Zones[0], "is the only zone, and EKS needs two", "give the network, and this list if you set it, a second zone")
	}
	for i, zone := range o.Zones {
		if eksfacts.BarsControlPlane(zone) {
			faults.Add(fault.At("zones", fault.Index(i)), zone, "cannot hold an EKS control plane", "set this list to two other zones of the network")
		}
	}
}

// isPrivate reports whether a range lies wholly in 10/8, 172.16/12 or 192.168/16.
func isPrivate(prefix netip.Prefix) bool {
	return slices.ContainsFunc([]string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"}, func(block string) bool {
		private := netip.MustParsePrefix(block)
		return private.Contains(prefix.Addr()) && prefix.Bits() >= private.Bits()
	})
}

func (o EksClusterOptions) checkServiceRange(faults *fault.List, vpc Vpc) {
	path := fault.At("serviceCidr")
	services, ok := check.Cidr(faults, path, o.ServiceCidr)
	if !ok {
		return
	}
	if services.Bits() < 12 || services.Bits() > 24 || !isPrivate(services) {
		faults.Add(path, o.ServiceCidr, "is not a range that EKS accepts", "use /12 to /24 inside 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16")
	}
	if network, err := netip.ParsePrefix(vpc.Cidr); err == nil && network.Overlaps(services) {
		faults.Add(path, o.ServiceCidr, "overlaps the VPC's "+vpc.Cidr, "choose a range outside it, or leave it out")
	}
}

func (o EksClusterOptions) checkEndpoint(faults *fault.List, vpc Vpc) {
	check.Each(faults, fault.At("publicAccessCidrs"), o.PublicAccessCidrs, func(path fault.Path, cidr string) {
		if vpc.IPv6 && isIPv6Range(cidr) {
			return
		}
		if prefix, ok := check.Cidr(faults, path, cidr); ok && isPrivate(prefix) {
			faults.Add(path, cidr, "is a private range, which never reaches the public endpoint", "move it to privateAccessCidrs")
		}
		if cidr == check.PlaceholderCidr {
			faults.Warn(path, cidr, "is a placeholder that admits nobody, so a deploy to AWS could not reach the Kubernetes API",
				"before you deploy, put in the public address that you deploy from, with /32, or your network's range; a rehearsal needs neither")
		}
	})
	if len(o.PublicAccessCidrs) > 40 {
		faults.Add(fault.At("publicAccessCidrs"), "", "has more than the 40 ranges that EKS allows", "merge some")
	}
	checkRuleCidrs(faults, fault.At("privateAccessCidrs"), o.PrivateAccessCidrs, "ControlPlaneSecurityGroupID")
	checkIngressRules(faults, o.AllowFrom)
	checkIDs(faults, fault.At("securityGroupIds"), o.SecurityGroupIDs, securityGroupID)
	if len(o.SecurityGroupIDs) > 4 {
		faults.Add(fault.At("securityGroupIds"), "", "come to more than the five that EKS allows, with Drydock's own", "list at most four")
	}
	check.URL(faults, fault.At("proxyUrl"), o.ProxyURL, "http", "https", "socks5")
}

// checkRuleCidrs checks ranges that each name a rule of a security group.
func checkRuleCidrs(faults *fault.List, path fault.Path, cidrs []string, group string) {
	check.Each(faults, path, cidrs, func(path fault.Path, cidr string) {
		if !check.Known(cidr) {
			faults.Add(path, "", "is a token, which cannot name a rule", "give the range as text, or add your own rule to "+group)
		}
		check.Cidr(faults, path, cidr)
	})
}
