package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

const computeType = "eks.amazonaws.com/compute-type"

func (s *Simulator) fargateProfiles(ctx context.Context) (profiles []*ekstypes.FargateProfile, _ error) {
	list, err := s.AWS.EKS.ListFargateProfiles(ctx, &eks.ListFargateProfilesInput{ClusterName: &s.Cluster})
	if err != nil {
		return nil, err
	}
	for _, name := range list.FargateProfileNames {
		out, err := s.AWS.EKS.DescribeFargateProfile(ctx, &eks.DescribeFargateProfileInput{ClusterName: &s.Cluster, FargateProfileName: &name})
		if err != nil {
			return nil, err
		}
		profiles = append(profiles, out.FargateProfile)
	}
	return profiles, nil
}

// selects takes * and ? in a namespace and in a label's value.
func selects(profile *ekstypes.FargateProfile, pod core.Pod) bool {
	matches := func(pattern, text string) bool { same, _ := path.Match(pattern, text); return same }
	return slices.ContainsFunc(profile.Selectors, func(selector ekstypes.FargateProfileSelector) bool {
		for key, pattern := range selector.Labels {
			if value, has := pod.Labels[key]; !has || !matches(pattern, value) {
				return false
			}
		}
		return matches(aws.ToString(selector.Namespace), pod.Namespace)
	})
}

// runOnFargate gives a pod a Node of its own, and binds it as Fargate's scheduler would.
func (s *Simulator) runOnFargate(ctx context.Context, cluster *ekstypes.Cluster, profile *ekstypes.FargateProfile, pod core.Pod) error {
	k := kubelet{
		version: aws.ToString(cluster.Version),
		labels:  map[string]string{computeType: "fargate"},
		taints:  []core.Taint{{Key: computeType, Value: "fargate", Effect: core.TaintEffectNoSchedule}},
	}
	node := k.node(fargateNodePrefix+string(pod.UID), "fargate")
	if err := s.addNodeFor(ctx, node, inClusterGroup(cluster, profile.Subnets)[0]); err != nil {
		return err
	}
	binding := &core.Binding{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: core.ObjectReference{Kind: "Node", Name: node.Name}}
	return s.Kubernetes.CoreV1().Pods(pod.Namespace).Bind(ctx, binding, metav1.CreateOptions{})
}

// checkFargate says why the pods of a profile would not start.
func (s *Simulator) checkFargate(ctx context.Context, cluster *ekstypes.Cluster, vpc *reach.VPC, profile *ekstypes.FargateProfile) error {
	role, err := s.role(ctx, aws.ToString(profile.PodExecutionRoleArn))
	if err == nil {
		hosts := inClusterGroup(cluster, profile.Subnets)
		err = cmp.Or(role.Check("to pull images", pullsCNI(s.Place)...), checkNetwork(vpc, cluster, hosts, registry))
		if err == nil && isIPv6(cluster) {
			err = checkIPv6Hosts(vpc, cluster, hosts, false)
		}
	}
	if err != nil {
		return fmt.Errorf("the pods of the Fargate profile %s would not start: %w", aws.ToString(profile.FargateProfileName), err)
	}
	return errors.Join(s.checkFargatePods(ctx, cluster, vpc, profile), s.checkFargateLogs(ctx, role))
}
