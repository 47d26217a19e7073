package stacks

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
)

var (
	clusterNameOutput       = output{"cluster_name", "The cluster's name"}
	clusterArnOutput        = output{"cluster_arn", "The cluster's ARN"}
	versionOutput           = output{"cluster_version", "The control plane's Kubernetes version"}
	endpointOutput          = output{"endpoint", "The address of the Kubernetes API"}
	certificateOutput       = output{"certificate_authority", "The API's CA certificate, in base64"}
	serviceCidrOutput       = output{"service_cidr", "The range of Kubernetes Services"}
	oidcIssuerOutput        = output{"oidc_issuer", "The issuer of service account tokens"}
	controlPlaneGroupOutput = output{"control_plane_security_group_id", "The security group of the private endpoint"}
	nodeGroupOutput         = output{"node_security_group_id", "The security group of every node"}
	efaGroupOutput          = output{"efa_security_group_id", "The security group that EFA nodes also have"}
	clusterGroupOutput      = output{"cluster_security_group_id", "The security group of Auto Mode's nodes"}
	hyperPodGroupOutput     = output{"hyperpod_security_group_id", "The security group of HyperPod's nodes"}
)

func fillCluster(s *stack) error {
	props := constructs.EksClusterProps{
		EksClusterOptions: *s.Cluster,
		Addons:            s.options.Addons.ClusterAddonOptions,
		Name:              s.Name,
		Region:            s.Region,
		Vpc:               s.readVpc(),
		KubeconfigDir:     s.places.KubeconfigDir,
		Credentials:       s.Credentials,
		Sweep:             true,
		OnlyAutoModeNodes: s.OnlyAutoMode(),
		Guard:             s.guard,
	}
	props.AdmitClusterSecurityGroup = platform.ComputeOf[platform.NodeGroups](s.Resolved).HaveOwnTemplates() || s.hasFargate()
	props.Windows = platform.ComputeOf[platform.NodeGroups](s.Resolved).HaveWindows()
	if s.Adopted {
		return fillAdoptedCluster(s, props)
	}
	eks, err := constructs.NewEksCluster(s.scope, "eks", props)
	if err == nil {
		publishCluster(s, eks.Cluster, eks.ControlPlaneSecurityGroupID)
		if s.hasFargate() {
			publish(s, fargateGroupOutput, *eks.Resource.GetStringAttribute(new("vpc_config[0].cluster_security_group_id")))
		}
	}
	return err
}

func publishCluster(s *stack, cluster constructs.Cluster, controlPlaneGroupID string) {
	publish(s, clusterNameOutput, cluster.Name)
	publish(s, clusterArnOutput, cluster.Arn)
	publish(s, versionOutput, cluster.Version)
	publish(s, endpointOutput, cluster.Endpoint)
	publish(s, certificateOutput, cluster.CertificateAuthority)
	publish(s, serviceCidrOutput, cluster.ServiceCidr)
	publish(s, oidcIssuerOutput, cluster.OidcIssuer)
	publish(s, controlPlaneGroupOutput, controlPlaneGroupID)
	publish(s, nodeGroupOutput, cluster.NodeSecurityGroupID)
	publish(s, efaGroupOutput, cluster.EfaSecurityGroupID)
	publish(s, hyperPodGroupOutput, cluster.HyperPodSecurityGroupID)
	if s.Cluster.AutoMode != nil {
		publish(s, clusterGroupOutput, cluster.ClusterSecurityGroupID)
	}
}

// clusterFrom returns the cluster as deployed. Its version comes from the
// state, so that nodes and add-ons never run ahead of the control plane.
func (s *stack) clusterFrom(state cdktf.TerraformRemoteState) constructs.Cluster {
	cluster := constructs.Cluster{
		Name:                    s.Name,
		Region:                  s.Region,
		Version:                 versionOutput.from(state),
		Endpoint:                endpointOutput.from(state),
		CertificateAuthority:    certificateOutput.from(state),
		ServiceCidr:             serviceCidrOutput.from(state),
		OidcIssuer:              oidcIssuerOutput.from(state),
		NodeSecurityGroupID:     nodeGroupOutput.from(state),
		EfaSecurityGroupID:      efaGroupOutput.from(state),
		HyperPodSecurityGroupID: hyperPodGroupOutput.from(state),
		Arn:                     clusterArnOutput.from(state),
		OnlyHyperPodNodes:       s.OnlyHyperPodNodes(),
	}
	if s.Adopted {
		cluster.ClusterSecurityGroupID = cluster.NodeSecurityGroupID // they are one group
	} else if s.Cluster != nil && s.Cluster.AutoMode != nil {
		cluster.ClusterSecurityGroupID = clusterGroupOutput.from(state)
	}
	if s.Cluster != nil {
		cluster.ImageRevision, cluster.ProxyURL = s.Cluster.ImageRevision, s.Cluster.ProxyURL
		cluster.LogRetentionDays = s.Cluster.LogRetentionDays
		cluster.PrefixDelegation = s.options.Addons.VpcCni.PrefixDelegation
		cluster.CniHasRole = s.options.Addons.VpcCni.HasRole()
		cluster.PodCidr, cluster.IPv6 = s.Vpc.PodCidr, s.Vpc.IPv6
		cluster.CorednsOnFargate = platform.ComputeOf[platform.Fargate](s.Resolved).RunsCoredns()
		cluster.Windows = platform.ComputeOf[platform.NodeGroups](s.Resolved).HaveWindows()
	}
	return cluster
}

// connect returns the cluster for a later stack, and gives that stack its providers.
func (s *stack) connect() (constructs.Cluster, error) {
	cluster := s.clusterFrom(s.remoteState(stackgraph.Cluster))
	return cluster, s.clusterProviders(cluster)
}

// clusterProviders are there even if nothing uses them, since it takes them to
// remove the last resource that did.
func (s *stack) clusterProviders(cluster constructs.Cluster) error {
	props := ClusterProviderProps{Credentials: s.Credentials, Cluster: cluster}
	_, err := NewKubernetesProvider(s.scope, "kubernetes", props)
	if err == nil && s.name != stackgraph.Nodes {
		_, err = NewHelmProvider(s.scope, "helm", props)
	}
	return err
}

// gate returns what the stack's Kubernetes resources must wait for.
func (s *stack) gate(cluster constructs.Cluster) ([]cdktf.ITerraformDependable, error) {
	gate, err := constructs.NewAPIGate(s.scope, "api", constructs.APIGateProps{Cluster: cluster, Credentials: s.Credentials})
	if err != nil {
		return nil, err
	}
	return []cdktf.ITerraformDependable{gate.Resource}, nil
}
