package constructs

import (
	"cmp"
	"maps"
	"slices"
	"time"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/input/check"
)

// ValidateAdopted reports what is wrong with the options for an AdoptedCluster,
// which takes only Version, ImageRevision, ProxyURL, Irsa, AutoMode and Protect from them.
func (o EksClusterOptions) ValidateAdopted() fault.List {
	var faults fault.List
	checkVersion(&faults, o.Version, time.Now())
	if _, wellFormed := eksfacts.Minor(o.Version); wellFormed {
		for i := range faults {
			faults[i].Warning = true // the cluster runs it, whatever we know of it
		}
	}
	check.URL(&faults, fault.At("proxyUrl"), o.ProxyURL, "http", "https", "socks5")
	o.checkAdoptedAutoMode(&faults)
	given := map[string]bool{
		"zones": o.Zones != nil, "subnets": o.Subnets != "", "serviceCidr": o.ServiceCidr != "",
		"publicAccessCidrs": o.PublicAccessCidrs != nil, "privateAccessCidrs": o.PrivateAccessCidrs != nil,
		"access": len(o.Access) > 0, "nodeAuth": o.NodeAuth != "", "egressCidrs": o.EgressCidrs != nil,
		"allowFrom": o.AllowFrom != nil, "securityGroupIds": o.SecurityGroupIDs != nil,
		"tags": o.Tags != nil, "zonalShift": o.ZonalShift != nil, "logTypes": o.LogTypes != nil,
		"logRetentionDays": o.LogRetentionDays != 0, "kmsKeyArn": o.KmsKeyArn != "", "roleArn": o.RoleArn != "",
		"roleName": o.RoleName != "", "identityProvider": o.IdentityProvider != nil,
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if given[key] {
			faults.Add(fault.At(key), "", "is not read for an adopted cluster", "remove it, and make the change among the imported resources")
		}
	}
	return faults
}

// AdoptedClusterProps configure an AdoptedCluster.
type AdoptedClusterProps struct {
	// EksClusterProps are as for an EksCluster, less the options that ValidateAdopted refuses.
	// Of Vpc only the ID is read, and of Addons only PodIdentityAgent.
	EksClusterProps
	// Resources hold one aws_eks_cluster, and whatever else belongs in its stack.
	Resources ImportSet
	// PodIdentityAgent installs that add-on, unless Resources have it. Default: false.
	PodIdentityAgent bool
	// KeepSecurityGroups are the ids of imported groups, which the sweep leaves to Terraform.
	KeepSecurityGroups []string
}

// AdoptedCluster is an EKS control plane that was made by other means.
type AdoptedCluster struct {
	Imports
	// Cluster is for new nodes, add-ons and providers. Its nodes' security group is the one that EKS made for the cluster.
	Cluster Cluster
}

const (
	clusterType = "aws_eks_cluster"
)

// NewAdoptedCluster imports a control plane as NewImports does, and makes of it what other constructs need.
func NewAdoptedCluster(scope cdk.Construct, id string, props AdoptedClusterProps) (*AdoptedCluster, error) {
	faults := props.ValidateAdopted()
	faults.Nest(fault.At("Resources"), props.Resources.Validate())
	faults.Nest(fault.At("Addons"), props.Addons.validate())
	faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	check.Region.Require(&faults, fault.At("Region"), props.Region)
	vpcID.Require(&faults, fault.At("Vpc", "ID"), props.Vpc.ID)
	clusters := props.Resources.Of(clusterType)
	if len(clusters) != 1 || props.Resources[clusters[0]].Arguments["name"] != props.Name {
		faults.Add(fault.At("Resources"), "", "must hold one "+clusterType+", whose name is Name", "describe the cluster there, as `drydock adopt` does")
	}

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *AdoptedCluster {
		c, address := clusterBuilder{resourceScope: s, EksClusterProps: props.EksClusterProps}, clusters[0]
		protect := *cmp.Or(props.Protect, new(true))
		set := maps.Clone(props.Resources)
		controlPlane := set[address]
		controlPlane.Arguments = controlPlane.Arguments.with(Values{"version": props.Version})
		if !protect {
			controlPlane.Arguments["deletion_protection"] = false
		}
		set[address] = controlPlane
		resources := s.imports(set, protect, map[string][]dependable{address: c.sweep(nil, props.KeepSecurityGroups)})

		cluster := c.adopted(resources[address])
		c.kubeconfig(cluster)
		if len(set.Of("aws_iam_openid_connect_provider")) == 0 {
			c.oidcProvider(cluster)
		}
		agent := podIdentityAgent.EksName
		hasAgent := slices.ContainsFunc(set.Of("aws_eks_addon"), func(address string) bool {
			return set[address].Arguments["addon_name"] == agent
		})
		if props.PodIdentityAgent && !hasAgent {
			s.child(agent).addon(cluster, addonInstall{name: agent, AddonOptions: props.Addons.PodIdentityAgent, preserve: true})
		}
		return &AdoptedCluster{Imports: Imports{Construct: s.scope, Resources: resources}, Cluster: cluster}
	})
}

func (c clusterBuilder) adopted(resource cdktf.TerraformResource) Cluster {
	attribute := func(path string) string { return *resource.GetStringAttribute(&path) }
	group := attribute("vpc_config[0].cluster_security_group_id")
	return Cluster{
		Name: attribute("name"), Region: c.Region, Arn: attribute("arn"), Version: attribute("version"), ImageRevision: c.ImageRevision,
		Endpoint: attribute("endpoint"), CertificateAuthority: attribute("certificate_authority[0].data"), ProxyURL: c.ProxyURL,
		ServiceCidr:         attribute("kubernetes_network_config[0].service_ipv4_cidr"),
		OidcIssuer:          attribute("identity[0].oidc[0].issuer"),
		NodeSecurityGroupID: group, ClusterSecurityGroupID: group,
	}
}
