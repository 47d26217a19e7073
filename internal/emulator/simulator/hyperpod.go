package simulator

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	core "k8s.io/api/core/v1"

	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// InstanceGroupLabel names the instance group of a HyperPod node.
const InstanceGroupLabel = "sagemaker.amazonaws.com/instance-group-name"

// HyperPodClusters returns the HyperPod clusters in CloudFormation whose nodes join the EKS cluster.
func HyperPodClusters(ctx context.Context, clients *awsclient.Clients, eksCluster string) ([]sagemaker.Cluster, error) {
	stacks, err := clients.CloudFormation.DescribeStacks(ctx, nil)
	if err != nil {
		return nil, err
	}
	var clusters []sagemaker.Cluster
	for _, stack := range stacks.Stacks {
		out, err := clients.CloudFormation.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: stack.StackId})
		if err != nil {
			return nil, err
		}
		template, isCluster := sagemaker.Parse(aws.ToString(out.TemplateBody))
		if cluster := template.Cluster; isCluster && strings.HasSuffix(cluster.Orchestrator.Eks.ClusterArn, ":cluster/"+eksCluster) {
			clusters = append(clusters, cluster)
		}
	}
	return clusters, nil
}

// hyperPodNodes returns the Nodes that HyperPod would run, past any deep health check.
func (s *Simulator) hyperPodNodes(ctx context.Context) ([]*core.Node, error) {
	clusters, err := HyperPodClusters(ctx, s.AWS, s.Cluster)
	if len(clusters) == 0 {
		return nil, err
	}
	eksCluster, err := s.cluster(ctx)
	if err != nil {
		return nil, err
	}
	var nodes []*core.Node
	for _, cluster := range clusters {
		for _, group := range cluster.InstanceGroups {
			k := kubelet{labels: map[string]string{
				InstanceGroupLabel:                           group.InstanceGroupName,
				"sagemaker.amazonaws.com/cluster-name":       cluster.ClusterName,
				"sagemaker.amazonaws.com/node-health-status": "Schedulable",
			}}
			facts, _ := instances.Lookup(strings.TrimPrefix(group.InstanceType, "ml."))
			// A node's pods share its one interface.
			k.version, k.maxPods, k.efas = aws.ToString(eksCluster.Version), max(facts.AddressesPerInterface-1, 0), facts.EFAInterfaces
			maps.Copy(k.labels, group.KubernetesConfig.Labels)
			for _, taint := range group.KubernetesConfig.Taints {
				k.addTaint(core.Taint{Key: taint.Key, Value: taint.Value, Effect: core.TaintEffect(taint.Effect)})
			}
			for i := range group.InstanceCount {
				name := fmt.Sprintf("hyperpod-i-%08x%09x", crc32.ChecksumIEEE([]byte(cluster.ClusterName+"/"+group.InstanceGroupName)), i)
				if place := cmp.Or(group.OverrideVpcConfig, &cluster.VpcConfig); len(place.Subnets) > 0 {
					s.interfaces.Store(name, reach.Host{Subnet: place.Subnets[0], Groups: place.SecurityGroupIDs})
				}
				nodes = append(nodes, k.node(name, group.InstanceType))
			}
		}
	}
	return nodes, nil
}
