//go:build rehearsal

package rehearsal_test

import (
	"encoding/base64"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
)

const (
	eksService, ec2Service = `"Service":"eks.amazonaws.com"`, `"Service":"ec2.amazonaws.com"`
	// awkward is what Terraform, YAML or a shell would make something of.
	awkward = `${file("x")} %{ if } $(id) 'a' \n: #no`
)

var nodePolicies = []string{"AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"}

func (p *plot) internetGateway() *string {
	gateway := answered(p.EC2.CreateInternetGateway(p.ctx, nil)).InternetGateway.InternetGatewayId
	answered(p.EC2.AttachInternetGateway(p.ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: gateway, VpcId: &p.vpc}))
	answered(p.EC2.ModifyVpcAttribute(p.ctx, &ec2.ModifyVpcAttributeInput{VpcId: &p.vpc, EnableDnsHostnames: &ec2types.AttributeBooleanValue{Value: new(true)}}))
	return gateway
}

func (p *plot) routeOut(name string, exit ec2.CreateRouteInput, subnets ...string) {
	exit.RouteTableId = answered(p.EC2.CreateRouteTable(p.ctx, &ec2.CreateRouteTableInput{VpcId: &p.vpc, TagSpecifications: tagged("route-table", "Name="+name)})).RouteTable.RouteTableId
	exit.DestinationCidrBlock = new("0.0.0.0/0")
	answered(p.EC2.CreateRoute(p.ctx, &exit))
	for _, subnet := range subnets {
		answered(p.EC2.AssociateRouteTable(p.ctx, &ec2.AssociateRouteTableInput{RouteTableId: exit.RouteTableId, SubnetId: &subnet}))
	}
}

func (p *plot) grant(cluster, principal, policy string, namespaces ...string) {
	answered(p.EKS.CreateAccessEntry(p.ctx, &eks.CreateAccessEntryInput{ClusterName: &cluster, PrincipalArn: &principal}))
	scope := &ekstypes.AccessScope{Type: "cluster"}
	if len(namespaces) > 0 {
		scope = &ekstypes.AccessScope{Type: "namespace", Namespaces: namespaces}
	}
	answered(p.EKS.AssociateAccessPolicy(p.ctx, &eks.AssociateAccessPolicyInput{
		ClusterName: &cluster, PrincipalArn: &principal, PolicyArn: new("arn:aws:eks::aws:cluster-access-policy/" + policy), AccessScope: scope,
	}))
}

func (p *plot) template(name string, data ec2types.RequestLaunchTemplateData) *string {
	data.MetadataOptions = &ec2types.LaunchTemplateInstanceMetadataOptionsRequest{HttpTokens: "required", HttpPutResponseHopLimit: new(int32(2))}
	data.BlockDeviceMappings = []ec2types.LaunchTemplateBlockDeviceMappingRequest{{
		DeviceName: new("/dev/xvda"),
		Ebs: &ec2types.LaunchTemplateEbsBlockDeviceRequest{
			VolumeSize: new(int32(80)), VolumeType: "gp3", Iops: new(int32(3000)), Encrypted: new(false), DeleteOnTermination: new(true),
		},
	}}
	data.TagSpecifications = []ec2types.LaunchTemplateTagSpecificationRequest{{ResourceType: "instance", Tags: tagged("instance", "Name="+name)[0].Tags}}
	return answered(p.EC2.CreateLaunchTemplate(p.ctx, &ec2.CreateLaunchTemplateInput{LaunchTemplateName: &name, LaunchTemplateData: &data})).LaunchTemplate.LaunchTemplateId
}

func sized(low, desired, high int32) *ekstypes.NodegroupScalingConfig {
	return &ekstypes.NodegroupScalingConfig{MinSize: &low, DesiredSize: &desired, MaxSize: &high}
}

// likeEksctl builds a cluster as eksctl's stacks do: its own VPC with a NAT gateway, two security
// groups, a managed and a self-managed group with launch templates, IRSA, and control plane logs.
func (p *plot) likeEksctl(name string) {
	ctx, stack, mark := p.ctx, "eksctl-"+name+"-cluster", "alpha.eksctl.io/cluster-name="+name
	public := []string{
		p.subnet("192.168.64.0/19", "us-west-2a", "Name="+stack+"/SubnetPublicUSWEST2A", "kubernetes.io/role/elb=1", "note="+awkward, "empty="),
		p.subnet("192.168.96.0/19", "us-west-2b", "Name="+stack+"/SubnetPublicUSWEST2B", "kubernetes.io/role/elb=1", "note=${TfToken[TOKEN.1]}"),
	}
	p.routeOut(stack+"/PublicRouteTable", ec2.CreateRouteInput{GatewayId: p.internetGateway()}, public...)
	address := answered(p.EC2.AllocateAddress(ctx, &ec2.AllocateAddressInput{Domain: "vpc", TagSpecifications: tagged("elastic-ip", "Name="+stack+"/NATIP")}))
	nat := answered(p.EC2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: &public[0], AllocationId: address.AllocationId, ConnectivityType: "public"})).NatGateway
	for _, subnet := range p.subnets {
		p.routeOut(stack+"/PrivateRouteTable", ec2.CreateRouteInput{NatGatewayId: nat.NatGatewayId}, subnet)
	}
	controlPlane, shared := p.group(stack+"-ControlPlaneSecurityGroup-1A", mark), p.group(stack+"-ClusterSharedNodeSecurityGroup-2B", mark)
	p.admit(controlPlane, shared, 443)
	p.admit(shared, controlPlane, 10250)

	logs := "/aws/eks/" + name + "/cluster"
	answered(p.Logs.CreateLogGroup(ctx, &cloudwatchlogs.CreateLogGroupInput{LogGroupName: &logs}))
	answered(p.Logs.PutRetentionPolicy(ctx, &cloudwatchlogs.PutRetentionPolicyInput{LogGroupName: &logs, RetentionInDays: new(int32(30))}))
	cluster := answered(p.EKS.CreateCluster(ctx, &eks.CreateClusterInput{
		Name: &name, Version: new("1.34"), RoleArn: new(p.role(stack+"-ServiceRole-3C", eksService, "AmazonEKSClusterPolicy", "AmazonEKSVPCResourceController")),
		ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: append(public, p.subnets...), SecurityGroupIds: []string{controlPlane}},
		AccessConfig:       &ekstypes.CreateAccessConfigRequest{AuthenticationMode: "API_AND_CONFIG_MAP", BootstrapClusterCreatorAdminPermissions: new(false)},
		Logging:            &ekstypes.Logging{ClusterLogging: []ekstypes.LogSetup{{Enabled: new(true), Types: []ekstypes.LogType{"api", "audit"}}}},
		Tags:               map[string]string{"alpha.eksctl.io/cluster-name": name, "aws:cloudformation:stack-name": stack},
	})).Cluster
	own := *cluster.ResourcesVpcConfig.ClusterSecurityGroupId
	p.admit(shared, own, 53)
	p.admit(own, shared, 53)
	p.grant(name, "arn:aws:iam::123456789012:user/rehearsal", "AmazonEKSClusterAdminPolicy")

	provider := *answered(p.IAM.CreateOpenIDConnectProvider(ctx, &iam.CreateOpenIDConnectProviderInput{
		Url: cluster.Identity.Oidc.Issuer, ClientIDList: []string{"sts.amazonaws.com"}, ThumbprintList: []string{strings.Repeat("9e", 20)},
	})).OpenIDConnectProviderArn
	federated := `"Federated":"` + provider + `"`
	cni := p.role("eksctl-"+name+"-addon-vpc-cni-Role1-4D", federated, "AmazonEKS_CNI_Policy")
	answered(p.EKS.CreateAddon(ctx, &eks.CreateAddonInput{ClusterName: &name, AddonName: new("vpc-cni"), ServiceAccountRoleArn: &cni}))
	answered(p.EKS.CreateAddon(ctx, &eks.CreateAddonInput{ClusterName: &name, AddonName: new("kube-proxy")}))
	account := "eksctl-" + name + "-addon-iamserviceaccount-Role1-5E"
	p.role(account, federated)
	answered(p.IAM.PutRolePolicy(ctx, &iam.PutRolePolicyInput{RoleName: &account, PolicyName: new("Policy1"), PolicyDocument: new(
		`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"arn:aws:s3:::homes/${aws:username}/a+b/*"}]}`)}))

	managed := p.template("eksctl-"+name+"-nodegroup-ng-1", ec2types.RequestLaunchTemplateData{SecurityGroupIds: []string{own}})
	answered(p.EKS.CreateNodegroup(ctx, &eks.CreateNodegroupInput{
		ClusterName: &name, NodegroupName: new("ng-1"), Subnets: p.subnets, InstanceTypes: []string{"m5.large"}, ScalingConfig: sized(1, 2, 3),
		NodeRole:       new(p.role("eksctl-"+name+"-nodegroup-ng-1-NodeInstanceRole-6F", ec2Service, nodePolicies...)),
		LaunchTemplate: &ekstypes.LaunchTemplateSpecification{Id: managed}, Labels: map[string]string{"alpha.eksctl.io/nodegroup-name": "ng-1", "empty": "", "on": "true"},
		Taints: []ekstypes.Taint{{Key: new("batch"), Effect: "PREFER_NO_SCHEDULE"}},
	}))
	answered(p.EKS.CreateAddon(ctx, &eks.CreateAddonInput{ClusterName: &name, AddonName: new("coredns"), ConfigurationValues: new(`{"replicaCount":3}`)}))
	p.selfManagedLikeEksctl(name, shared)
}

func (p *plot) selfManagedLikeEksctl(cluster, group string) {
	ctx, stack := p.ctx, "eksctl-"+cluster+"-nodegroup-ng-2"
	roleName, profileName := stack+"-NodeInstanceRole-7G", stack+"-NodeInstanceProfile-8H"
	role := p.role(roleName, ec2Service, nodePolicies...)
	answered(p.IAM.TagRole(ctx, &iam.TagRoleInput{RoleName: &roleName, Tags: []iamtypes.Tag{{Key: new("alpha.eksctl.io/nodegroup-type"), Value: new("unmanaged")}}}))
	profile := answered(p.IAM.CreateInstanceProfile(ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: &profileName})).InstanceProfile
	answered(p.IAM.AddRoleToInstanceProfile(ctx, &iam.AddRoleToInstanceProfileInput{InstanceProfileName: &profileName, RoleName: &roleName}))
	answered(p.EKS.CreateAccessEntry(ctx, &eks.CreateAccessEntryInput{ClusterName: &cluster, PrincipalArn: &role, Type: new("EC2_LINUX")}))
	template := p.template(stack, ec2types.RequestLaunchTemplateData{
		ImageId: new("ami-0123456789abcdef0"), InstanceType: "m5.large", UserData: new(base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\necho " + awkward))),
		IamInstanceProfile: &ec2types.LaunchTemplateIamInstanceProfileSpecificationRequest{Arn: profile.Arn},
		NetworkInterfaces:  []ec2types.LaunchTemplateInstanceNetworkInterfaceSpecificationRequest{{DeviceIndex: new(int32(0)), Groups: []string{group}}},
	})
	launch := &astypes.LaunchTemplateSpecification{LaunchTemplateId: template, Version: new("1")}
	plain := autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: new(stack + "-NodeGroup-9I"), MinSize: new(int32(1)), MaxSize: new(int32(4)), VPCZoneIdentifier: new(strings.Join(p.subnets, ",")),
		LaunchTemplate: launch,
		Tags: []astypes.Tag{
			{Key: new("kubernetes.io/cluster/" + cluster), Value: new("owned"), PropagateAtLaunch: new(true)}, {Key: new("note"), Value: new(awkward), PropagateAtLaunch: new(false)},
		},
	}
	answered(p.AutoScaling.CreateAutoScalingGroup(ctx, &plain))
	mixed := plain
	mixed.AutoScalingGroupName, mixed.LaunchTemplate, mixed.MinSize, mixed.CapacityRebalance = new(stack+"-Spot-0J"), nil, new(int32(0)), new(true)
	mixed.MixedInstancesPolicy = &astypes.MixedInstancesPolicy{
		LaunchTemplate: &astypes.LaunchTemplate{
			LaunchTemplateSpecification: launch, Overrides: []astypes.LaunchTemplateOverrides{{InstanceType: new("m5.large")}, {InstanceType: new("m5a.large")}},
		},
		InstancesDistribution: &astypes.InstancesDistribution{OnDemandPercentageAboveBaseCapacity: new(int32(0)), SpotAllocationStrategy: new("capacity-optimized")},
	}
	answered(p.AutoScaling.CreateAutoScalingGroup(ctx, &mixed))
}

// likeTheConsole builds a cluster as the console's pages do: public subnets on the main route table, roles made
// by hand, groups with no launch template, Pod Identity, and deletion protection. It returns the control plane's role.
func (p *plot) likeTheConsole(name string) (role string) {
	ctx := p.ctx
	main := answered(p.EC2.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: []ec2types.Filter{{Name: new("vpc-id"), Values: []string{p.vpc}}}})).RouteTables[0]
	answered(p.EC2.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: main.RouteTableId, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: p.internetGateway()}))
	for _, subnet := range p.subnets {
		answered(p.EC2.ModifySubnetAttribute(ctx, &ec2.ModifySubnetAttributeInput{SubnetId: &subnet, MapPublicIpOnLaunch: &ec2types.AttributeBooleanValue{Value: new(true)}}))
	}
	answered(p.EC2.AssociateVpcCidrBlock(ctx, &ec2.AssociateVpcCidrBlockInput{VpcId: &p.vpc, CidrBlock: new("100.64.0.0/16")}))
	role = p.role("AmazonEKSClusterRole", eksService, "AmazonEKSClusterPolicy")
	answered(p.EKS.CreateCluster(ctx, &eks.CreateClusterInput{
		Name: &name, Version: new("1.36"), RoleArn: &role, DeletionProtection: new(true),
		ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: p.subnets, EndpointPrivateAccess: new(true)},
		AccessConfig:       &ekstypes.CreateAccessConfigRequest{AuthenticationMode: "API", BootstrapClusterCreatorAdminPermissions: new(false)},
		UpgradePolicy:      &ekstypes.UpgradePolicyRequest{SupportType: "STANDARD"}, ZonalShiftConfig: &ekstypes.ZonalShiftConfigRequest{Enabled: new(false)},
		EncryptionConfig: []ekstypes.EncryptionConfig{{Resources: []string{"secrets"}, Provider: &ekstypes.Provider{KeyArn: answered(p.KMS.CreateKey(ctx, nil)).KeyMetadata.Arn}}},
	}))
	p.grant(name, "arn:aws:iam::123456789012:user/rehearsal", "AmazonEKSClusterAdminPolicy")
	p.grant(name, p.role("developers", `"AWS":"arn:aws:iam::123456789012:root"`), "AmazonEKSEditPolicy", "web", "123")
	for _, addon := range []string{"vpc-cni", "kube-proxy", "eks-pod-identity-agent"} {
		answered(p.EKS.CreateAddon(ctx, &eks.CreateAddonInput{ClusterName: &name, AddonName: &addon}))
	}

	nodes := p.role("AmazonEKSNodeRole", ec2Service, nodePolicies...)
	answered(p.EKS.CreateNodegroup(ctx, &eks.CreateNodegroupInput{
		ClusterName: &name, NodegroupName: new("workers"), NodeRole: &nodes, Subnets: p.subnets, ScalingConfig: sized(2, 2, 2), DiskSize: new(int32(20)),
	}))
	answered(p.EKS.CreateNodegroup(ctx, &eks.CreateNodegroupInput{
		ClusterName: &name, NodegroupName: new("2nd"), NodeRole: &nodes, Subnets: p.subnets[:1], ScalingConfig: sized(0, 0, 5), DiskSize: new(int32(50)),
		CapacityType: "SPOT", AmiType: "BOTTLEROCKET_ARM_64", InstanceTypes: []string{"m7g.large", "m6g.large"},
		UpdateConfig: &ekstypes.NodegroupUpdateConfig{MaxUnavailablePercentage: new(int32(25))}, NodeRepairConfig: &ekstypes.NodeRepairConfig{Enabled: new(true)},
	}))
	const pods = `"Service":"pods.eks.amazonaws.com"`
	answered(p.EKS.CreateAddon(ctx, &eks.CreateAddonInput{ClusterName: &name, AddonName: new("coredns")}))
	answered(p.EKS.CreateAddon(ctx, &eks.CreateAddonInput{
		ClusterName: &name, AddonName: new("aws-ebs-csi-driver"), PodIdentityAssociations: []ekstypes.AddonPodIdentityAssociations{{
			ServiceAccount: new("ebs-csi-controller-sa"), RoleArn: new(p.role("AmazonEKSPodIdentityEBSRole", pods, "service-role/AmazonEBSCSIDriverPolicy")),
		}},
	}))
	answered(p.EKS.CreatePodIdentityAssociation(ctx, &eks.CreatePodIdentityAssociationInput{
		ClusterName: &name, Namespace: new("web"), ServiceAccount: new("site"), RoleArn: new(p.role("site", pods, "AmazonS3ReadOnlyAccess")),
	}))
	return role
}
