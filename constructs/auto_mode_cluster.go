package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/providers/aws/ekscluster"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

func (p *EksClusterProps) fitAutoMode(faults *fault.List) {
	if p.OnlyAutoModeNodes && p.AutoMode == nil {
		faults.Add(fault.At("OnlyAutoModeNodes"), "true", "would leave every node without a network, since Auto Mode is off", "set AutoMode too")
	}
	// Even with no other nodes yet: the first group that is added would otherwise be cut off from the pods.
	p.AdmitClusterSecurityGroup = p.AdmitClusterSecurityGroup || p.AutoMode != nil
}

// switchOnAutoMode sets its three parts, which EKS takes only together.
func (c clusterBuilder) switchOnAutoMode(config *ekscluster.EksClusterConfig) *ekscluster.EksClusterConfig {
	if c.AutoMode == nil {
		return config
	}
	// Made even with no built-in pool, since another role for one would replace the cluster.
	nodeRole := c.child("auto-mode").autoNodeRole(c.Name + "-auto-node")
	config.DependsOn = new(append(*config.DependsOn, nodeRole.grants...))
	config.ComputeConfig = &ekscluster.EksClusterComputeConfig{Enabled: true}
	if pools := c.AutoMode.Pools(); len(pools) > 0 {
		config.ComputeConfig.NodePools, config.ComputeConfig.NodeRoleArn = tftext.List(pools), &nodeRole.arn
	}
	config.StorageConfig = &ekscluster.EksClusterStorageConfig{BlockStorage: &ekscluster.EksClusterStorageConfigBlockStorage{Enabled: true}}
	config.KubernetesNetworkConfig.ElasticLoadBalancing = &ekscluster.EksClusterKubernetesNetworkConfigElasticLoadBalancing{Enabled: true}
	return config
}

func (s resourceScope) autoNodeRole(name string) *role {
	created := s.newRole(name, s.trustService("ec2"))
	created.attach("AmazonEKSWorkerNodeMinimalPolicy", "AmazonEC2ContainerRegistryPullOnly")
	return created
}

// controlPlaneTrust lets Auto Mode tag its sessions, by which AWS's policies know the cluster.
func (c clusterBuilder) controlPlaneTrust() iampolicy.Statement {
	trust := c.trustService("eks")
	if c.AutoMode != nil {
		trust.Action = append(trust.Action, "sts:TagSession")
	}
	return trust
}

func (c clusterBuilder) permitAutoMode(controlPlane *role) {
	if c.AutoMode == nil {
		return
	}
	controlPlane.attach("AmazonEKSComputePolicy", "AmazonEKSBlockStoragePolicy", "AmazonEKSLoadBalancingPolicy", "AmazonEKSNetworkingPolicy")
	// AWS's policies refuse a request that has any tag but Auto Mode's own.
	withOwnTags := iampolicy.Statement{
		Action: append(
			iampolicy.Actions("ec2:", "CreateFleet CreateLaunchTemplate CreateNetworkInterface CreateSecurityGroup CreateSnapshot "+
				"CreateVolume RunInstances"),
			iampolicy.Actions("elasticloadbalancing:Create", "Listener LoadBalancer Rule TargetGroup")...),
		Resource: iampolicy.Everything(), Condition: iampolicy.If("StringEquals", "aws:RequestTag/eks:eks-cluster-name", c.Name),
	}
	controlPlane.allow("auto-mode", append([]iampolicy.Statement{withOwnTags}, encryptsDisks(c.kmsKey(""), c.Region)...)...)
}
