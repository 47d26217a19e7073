package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/eksauth"
	"github.com/drydock/drydock/internal/synth/hook"
)

// Cluster is all that nodes, add-ons and providers need of an EKS cluster.
// Take it from an EksCluster, or fill it in for a cluster that you have.
type Cluster struct {
	Name   string
	Region string
	// Version is the control plane's Kubernetes version, such as 1.36.
	Version string
	// ImageRevision is EksClusterOptions.ImageRevision.
	ImageRevision string
	// PrefixDelegation is VpcCniOptions.PrefixDelegation.
	PrefixDelegation bool
	// PodCidr is Vpc.PodCidr. If it is set, the VPC CNI uses custom networking, and a node's first interface holds no pods.
	// Karpenter must then be given settings.reservedENIs: "1", and its nodes the zones of the pods' subnets.
	PodCidr string
	// IPv6 says that pods and Services have IPv6 addresses, and that ServiceCidr is such a range.
	IPv6 bool
	// Windows is EksClusterProps.Windows.
	Windows bool
	// CniHasRole says that the VPC CNI has a role of its own, so that nodes' roles go without its policy.
	CniHasRole bool
	// LogRetentionDays is EksClusterOptions.LogRetentionDays, which the CloudWatch add-on's logs follow. Default: 90.
	LogRetentionDays int
	// OnlyHyperPodNodes says that add-ons have to run on HyperPod's nodes, and so
	// must tolerate the taint of its deep health checks. Set it yourself.
	OnlyHyperPodNodes bool
	// CorednsOnFargate says that a Fargate profile selects coredns, which its add-on must be told. Set it yourself.
	CorednsOnFargate bool

	// Endpoint is the address of the Kubernetes API.
	Endpoint string
	// CertificateAuthority is the API's CA certificate, in base64 as EKS gives it.
	CertificateAuthority string
	// ProxyURL is the proxy through which the deployer reaches the API, if any.
	ProxyURL string
	// ServiceCidr is the range of Kubernetes Services.
	ServiceCidr string
	// OidcIssuer is the issuer's https:// address. Only IRSA needs it.
	OidcIssuer string

	// Arn is the cluster's ARN. Only HyperPod needs it.
	Arn string

	// NodeSecurityGroupID is the group of every node. It must be the only one
	// of a node's groups that has the tag kubernetes.io/cluster/<name>.
	NodeSecurityGroupID string
	// EfaSecurityGroupID admits all traffic to and from itself. Only EFA nodes need it.
	EfaSecurityGroupID string
	// HyperPodSecurityGroupID admits all traffic to and from itself, and the
	// control plane's both ways. Only HyperPod needs it.
	HyperPodSecurityGroupID string
	// ClusterSecurityGroupID is the group that EKS makes, which Auto Mode's nodes are in. Only those need it.
	ClusterSecurityGroupID string
}

// Credentials say who asks for Kubernetes tokens. Give the AWS provider's own.
type Credentials struct {
	// Profile is a profile of the AWS CLI. Default: the environment decides.
	Profile string `yaml:"profile"`
	// AssumeRole is the ARN of a role to act as. Default: none.
	AssumeRole string `yaml:"assumeRole"`
	// ExternalID is the external id that the trust policy of AssumeRole asks for. Default: none.
	ExternalID string `yaml:"externalId"`
	// SessionName names the sessions of AssumeRole, as CloudTrail shows them. Default: each tool chooses one.
	SessionName string `yaml:"sessionName"`
}

var (
	profileName = check.NewFormat(`[^\s-][^\r\n]*`, "the name of a profile", "give a name that `aws configure list-profiles` shows")
	externalID  = check.NewFormat(`[\w+=,.@:/-]{2,1000}[\w+=,.@:/-]{0,224}`, "an external id", "use 2 to 1224 letters, digits and _+=,.@:/-")
	sessionName = check.NewFormat(`[\w+=,.@-]{2,64}`, "the name of a session", "use 2 to 64 letters, digits and _+=,.@-")
)

// Validate reports a malformed profile or role.
func (c Credentials) Validate() fault.List {
	var faults fault.List
	profileName.Check(&faults, fault.At("profile"), c.Profile)
	check.RoleArn.Check(&faults, fault.At("assumeRole"), c.AssumeRole)
	checkOfRole := func(key, value string, format check.Format) {
		format.Check(&faults, fault.At(key), value)
		if value != "" && c.AssumeRole == "" {
			faults.Add(fault.At(key), value, "is used only with assumeRole",
				"name the role there; for a role of a profile, set this in the profile")
		}
	}
	checkOfRole("externalId", c.ExternalID, externalID)
	checkOfRole("sessionName", c.SessionName, sessionName)
	return faults
}

func (c Credentials) session() hook.Session {
	return hook.Session{ExternalID: c.ExternalID, SessionName: c.SessionName}
}

// target is a cluster for the hooks that act on it with these credentials.
func (c Credentials) target(cluster, region string) hook.Target {
	return hook.Target{Cluster: cluster, Region: region, Profile: c.Profile, Role: c.AssumeRole, Session: c.session()}
}

func (c Credentials) caller() eksauth.Caller { return c.target("", "").Caller() }

// requireCluster reports a field of the Cluster prop that a construct cannot do without.
func requireCluster(faults *fault.List, field, value string) {
	check.Required(faults, fault.At("Cluster", field), value, "pass an EksCluster's Cluster, or fill it in for your own cluster")
}

func (c Cluster) checkIdentity(faults *fault.List) {
	requireCluster(faults, "Name", c.Name)
	check.Name.Check(faults, fault.At("Cluster", "Name"), c.Name)
	requireCluster(faults, "Region", c.Region)
}

func (c Cluster) checkConnection(faults *fault.List) {
	c.checkIdentity(faults)
	requireCluster(faults, "Endpoint", c.Endpoint)
	requireCluster(faults, "CertificateAuthority", c.CertificateAuthority)
}

func clusterTag(clusterName string) string { return "kubernetes.io/cluster/" + clusterName }
