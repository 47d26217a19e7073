package constructs

import (
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/ekscluster"
	"github.com/drydock/drydock/internal/providers/aws/iamopenidconnectprovider"
	"github.com/drydock/drydock/internal/providers/aws/kmskey"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// EksClusterProps configure an EksCluster.
type EksClusterProps struct {
	EksClusterOptions
	// Addons tune the add-ons that precede nodes.
	Addons ClusterAddonOptions
	// Name is the cluster's exact name. Required.
	Name string
	// Region is the provider's region. Required.
	Region string
	// Vpc is the cluster's network. Required.
	Vpc Vpc
	// AdmitClusterSecurityGroup opens the nodes' security groups and the one that EKS makes to each other. Set it if
	// a node group has a LaunchTemplate that names no security group, since EKS then attaches its own. Default: false.
	AdmitClusterSecurityGroup bool
	// Windows has EKS give addresses to the pods of Windows nodes, which node groups of that OS need. Default: false.
	Windows bool

	// KubeconfigDir is the folder, absolute or relative to the stack's own, that
	// gets <name>.<region>.yaml. It needs the local provider. Default: no file.
	KubeconfigDir string
	// Credentials go into the kubeconfig, and are those of the sweep.
	Credentials Credentials
	// Sweep makes a destroy, once the control plane is gone, delete the load balancers,
	// interfaces and security groups that Kubernetes left in the VPC. The destroy then
	// needs the drydock program, on PATH or named by DRYDOCK_BIN. Default: false.
	Sweep bool
	// OnlyAutoModeNodes leaves out the add-ons that precede nodes, since Auto Mode's have them built in. Default: false.
	OnlyAutoModeNodes bool
	// Guard takes over the log group that EKS sometimes makes again for the last
	// records of a destroyed cluster of this name. Default: the deploy would fail.
	Guard *Guard

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// EksCluster is an EKS control plane, ready for nodes.
type EksCluster struct {
	Construct cdk.Construct
	// Cluster is for nodes, add-ons and providers. Whatever uses its name waits
	// for the access entries and for the add-ons that nodes need.
	Cluster Cluster
	// ControlPlaneSecurityGroupID guards the private endpoint.
	ControlPlaneSecurityGroupID string
	// Resource is the aws_eks_cluster.
	Resource cdktf.TerraformResource
	// Role is the control plane's aws_iam_role, or nil if the role was given.
	Role cdktf.TerraformResource
	// CniRole is the VPC CNI's aws_iam_role, or nil if it has none of its own.
	CniRole cdktf.TerraformResource
}

// NewEksCluster creates a control plane with its role, key, logs, security
// groups, access entries and first add-ons.
func NewEksCluster(scope cdk.Construct, id string, props EksClusterProps) (*EksCluster, error) {
	faults := props.Validate(props.Vpc)
	faults.Nest(fault.At("Addons"), props.Addons.validate())
	faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	check.Region.Require(&faults, fault.At("Region"), props.Region)
	props.Vpc.checkWiring(&faults)
	props.EksClusterOptions = props.WithDefaults(props.Vpc)
	props.fitAutoMode(&faults)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *EksCluster {
		c := clusterBuilder{resourceScope: s, EksClusterProps: props}
		groups := c.securityGroups()
		resource := c.controlPlane(groups)
		cluster := Cluster{
			Name:                    *resource.Name(),
			Region:                  props.Region,
			Version:                 *resource.Version(),
			ImageRevision:           props.ImageRevision,
			LogRetentionDays:        props.LogRetentionDays,
			PrefixDelegation:        props.Addons.VpcCni.PrefixDelegation,
			CniHasRole:              props.Addons.VpcCni.HasRole(),
			Endpoint:                *resource.Endpoint(),
			CertificateAuthority:    *resource.CertificateAuthority().Get(number(0)).Data(),
			ProxyURL:                props.ProxyURL,
			ServiceCidr:             *resource.GetStringAttribute(props.Vpc.serviceCidrAttribute()),
			OidcIssuer:              *resource.Identity().Get(number(0)).Oidc().Get(number(0)).Issuer(),
			NodeSecurityGroupID:     groups.nodes.id,
			EfaSecurityGroupID:      groups.efa.id,
			HyperPodSecurityGroupID: groups.hyperPod.id,
			ClusterSecurityGroupID:  *resource.VpcConfig().ClusterSecurityGroupId(),
			Arn:                     *resource.Arn(),
		}
		cluster.PodCidr, cluster.IPv6, cluster.Windows = props.Vpc.PodCidr, props.Vpc.IPv6, props.Windows
		c.kubeconfig(cluster)
		oidcProvider := c.oidcProvider(cluster)
		prerequisites := slices.Concat(c.clusterGroupRules(resource, groups), c.access(cluster), c.firstAddons(cluster, oidcProvider),
			oidcProvider)
		prerequisites = append(prerequisites, c.identityProvider(cluster, prerequisites)...)
		cluster.Name = inputOf(s.waitingFor(prerequisites...).terraformData("ready", cluster.Name))
		return &EksCluster{
			Construct: s.scope, Cluster: cluster,
			ControlPlaneSecurityGroupID: groups.controlPlane.id, Resource: resource, Role: s.createdRole(), CniRole: s.createdRole(vpcCni.EksName),
		}
	})
}

type clusterBuilder struct {
	resourceScope
	EksClusterProps
}

func (c clusterBuilder) controlPlane(groups clusterSecurityGroups) ekscluster.EksCluster {
	keyArn := c.secretsKey()
	role := c.controlPlaneRole(keyArn)
	// Made first, or EKS would make it, with no retention. It goes after the sweep, which gives late records time.
	logsName := "/aws/eks/" + c.Name + "/cluster"
	logs := c.logGroup("logs", logsName, c.LogRetentionDays)
	c.Guard.takeOver(c.resourceScope, logs, logsName)
	mode := "API"
	if c.NodeAuth == NodeAuthAwsAuth {
		mode = "API_AND_CONFIG_MAP"
	}
	return ekscluster.NewEksCluster(c.scope, new("cluster"), c.switchOnAutoMode(&ekscluster.EksClusterConfig{
		Provider:  c.provider,
		DependsOn: c.after(slices.Concat(role.grants, groups.rules, c.sweep(append(slices.Clip(groups.rules), logs), nil), []dependable{logs})...),
		Name:      &c.Name,
		Version:   &c.Version,
		RoleArn:   &role.arn,
		VpcConfig: &ekscluster.EksClusterVpcConfig{
			SubnetIds:        tftext.List(c.Vpc.subnetIDs(c.Subnets, c.Zones)),
			SecurityGroupIds: tftext.List(append([]string{groups.controlPlane.id}, c.SecurityGroupIDs...)),
			// Always on, so that nodes join whatever the public ranges are.
			EndpointPrivateAccess: true,
			EndpointPublicAccess:  len(c.PublicAccessCidrs) > 0,
			PublicAccessCidrs:     tftext.List(c.PublicAccessCidrs),
		},
		KubernetesNetworkConfig: &ekscluster.EksClusterKubernetesNetworkConfig{IpFamily: new(c.Vpc.ipFamily()), ServiceIpv4Cidr: tftext.Ptr(c.ServiceCidr)},
		AccessConfig:            &ekscluster.EksClusterAccessConfig{AuthenticationMode: &mode, BootstrapClusterCreatorAdminPermissions: false},
		EncryptionConfig: &ekscluster.EksClusterEncryptionConfig{
			Provider:  &ekscluster.EksClusterEncryptionConfigProvider{KeyArn: &keyArn},
			Resources: tftext.List([]string{"secrets"}),
		},
		EnabledClusterLogTypes:     tftext.List(c.LogTypes),
		ZonalShiftConfig:           c.zonalShift(),
		Tags:                       tftext.Map(c.Tags),
		BootstrapSelfManagedAddons: false,
		// Under STANDARD, AWS upgrades the control plane when standard support ends.
		UpgradePolicy:      &ekscluster.EksClusterUpgradePolicy{SupportType: new("EXTENDED")},
		DeletionProtection: *c.Protect,
		Lifecycle: &cdktf.TerraformResourceLifecycle{
			PreventDestroy: c.Protect,
			// An import reads these two wrongly, and a difference in either replaces the cluster.
			IgnoreChanges: []string{"bootstrap_self_managed_addons", "access_config[0].bootstrap_cluster_creator_admin_permissions"},
		},
	}))
}

func (c clusterBuilder) zonalShift() *ekscluster.EksClusterZonalShiftConfig {
	if c.ZonalShift == nil {
		return nil
	}
	return &ekscluster.EksClusterZonalShiftConfig{Enabled: *c.ZonalShift}
}

// sweep lies between the groups and the control plane, so a destroy runs it
// after Kubernetes has stopped making things and before the groups must be free.
func (c clusterBuilder) sweep(groupRules []dependable, keepGroups []string) []dependable {
	if !c.Sweep {
		return nil
	}
	return []dependable{hook.New(c.scope, "sweep", c.after(groupRules...), hook.Sweep{
		Target:  c.Credentials.target(c.Name, c.Region),
		Account: *c.caller().AccountId(), VpcID: c.Vpc.ID, KeepGroups: keepGroups,
	})}
}

func (c clusterBuilder) secretsKey() string {
	if given := c.kmsKey(c.KmsKeyArn); given != "" {
		return given
	}
	return *kmskey.NewKmsKey(c.scope, new("secrets-key"), &kmskey.KmsKeyConfig{
		Provider: c.provider, DependsOn: c.after(),
		Description:       new("Encrypts the Secrets of EKS cluster " + c.Name),
		EnableKeyRotation: true,
		Tags:              tftext.Map(nameTag(c.Name + "-secrets")),
		Lifecycle:         &cdktf.TerraformResourceLifecycle{PreventDestroy: c.Protect},
	}).Arn()
}

func (c clusterBuilder) controlPlaneRole(keyArn string) *role {
	if c.RoleArn != "" {
		return existingRole(c.RoleArn)
	}
	created := c.newRoleAs(roleSettings{exactName: c.RoleName}, c.Name+"-cluster", c.controlPlaneTrust())
	created.attach("AmazonEKSClusterPolicy")
	if c.Windows {
		created.attach(vpcResourceControllerPolicy)
	}
	created.allow("secrets-key", iampolicy.Statement{
		Action: iampolicy.Actions("kms:", "Decrypt DescribeKey Encrypt ListGrants"), Resource: []string{keyArn},
	})
	c.permitAutoMode(created)
	return created
}

func (c clusterBuilder) oidcProvider(cluster Cluster) []dependable {
	if !c.Irsa && c.Addons.VpcCni.Binding != Irsa {
		return nil
	}
	return []dependable{iamopenidconnectprovider.NewIamOpenidConnectProvider(c.scope, new("oidc-provider"),
		&iamopenidconnectprovider.IamOpenidConnectProviderConfig{
			Provider: c.provider, Url: &cluster.OidcIssuer, ClientIdList: tftext.List([]string{irsaAudience}),
		})}
}
