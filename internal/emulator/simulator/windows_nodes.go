package simulator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// checkWindowsGroups is left to the judge, since a deploy may set the cluster up for them after they have joined.
func (s *Simulator) checkWindowsGroups(ctx context.Context, cluster *ekstypes.Cluster) error {
	list, listErr := s.AWS.EKS.ListNodegroups(ctx, &eks.ListNodegroupsInput{ClusterName: &s.Cluster})
	values, valuesErr := s.cniValues(ctx)
	if err := errors.Join(listErr, valuesErr); err != nil {
		return err
	}
	for _, name := range list.Nodegroups {
		out, err := s.AWS.EKS.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: &s.Cluster, NodegroupName: &name})
		if err == nil && strings.HasPrefix(string(out.Nodegroup.AmiType), "WINDOWS") {
			err = s.checkWindows(ctx, cluster, out.Nodegroup, values)
		}
		if err != nil {
			return fmt.Errorf("in the node group %s, %w", name, err)
		}
	}
	return nil
}

// checkWindows says why the pods of a managed Windows group would not work. The control plane gives them their addresses.
func (s *Simulator) checkWindows(ctx context.Context, cluster *ekstypes.Cluster, group *ekstypes.Nodegroup, values cniValues) error {
	identity, identityErr := s.Gateway.Identify(ctx, s.Kubernetes, s.Cluster, aws.ToString(group.NodeRole))
	role, roleErr := s.role(ctx, aws.ToString(cluster.RoleArn))
	if err := errors.Join(identityErr, roleErr); err != nil {
		return err
	}
	hasEntries := cluster.AccessConfig.AuthenticationMode != ekstypes.AuthenticationModeConfigMap
	if hasEntries && !slices.Contains(identity.Groups, "eks:kube-proxy-windows") {
		return fmt.Errorf("%s is admitted for Linux, so its pods on Windows resolve no names: give the group a role of its own",
			aws.ToString(group.NodeRole))
	}
	if values.EnableWindowsIpam != "true" {
		settings, err := s.Kubernetes.CoreV1().ConfigMaps(metav1.NamespaceSystem).Get(ctx, "amazon-vpc-cni", metav1.GetOptions{})
		if err != nil || settings.Data["enable-windows-ipam"] != "true" {
			return errors.New("pods on Windows get no address: neither the CNI's enableWindowsIpam nor the ConfigMap amazon-vpc-cni says so")
		}
	}
	if values.customNetworking() {
		s.Gateway.Unjudged.Add(unjudged.Network, "what Windows makes of custom networking, which AWS does not support there")
	}
	return role.Check("by the control plane to give addresses to pods on Windows",
		rights.Request{Action: "ec2:AssignPrivateIpAddresses", Resource: s.Place.ARN("ec2", "network-interface/"+rights.Unknown)})
}
