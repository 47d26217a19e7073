package simulator

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/netip"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

// Dial returns the key pairs that the pod at an address has mounted, or says why the control plane cannot reach it.
func (s *Simulator) Dial(ctx context.Context, address netip.AddrPort) ([]tls.Certificate, error) {
	pods, err := s.Kubernetes.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "status.podIP=" + address.Addr().String()})
	if err != nil {
		return nil, err
	}
	if len(pods.Items) == 0 {
		return nil, fmt.Errorf("the pod at %s has gone", address.Addr())
	}
	pod := pods.Items[0]
	stored, _ := s.interfaces.Load(pod.Spec.NodeName)
	host, known := stored.(reach.Host)
	if !known {
		return nil, fmt.Errorf("the node %s is no instance", pod.Spec.NodeName)
	}
	cluster, err := s.cluster(ctx)
	if err != nil {
		return nil, err
	}
	vpc, err := reach.ReadEnds(ctx, s.AWS.EC2, aws.ToString(cluster.ResourcesVpcConfig.VpcId))
	if err != nil {
		return nil, err
	}
	if isIPv6(cluster) {
		vpc = vpc.OverIPv6()
	}
	if err := reachesPod(vpc, cluster.ResourcesVpcConfig, host, int32(address.Port())); err != nil {
		return nil, err
	}
	return s.keyPairs(ctx, pod)
}

// reachesPod takes a pod to be behind its node's security groups.
func reachesPod(vpc *reach.VPC, api *ekstypes.VpcConfigResponse, host reach.Host, port int32) error {
	node := vpc.End(host.Subnet, host.Groups)
	for _, subnet := range api.SubnetIds {
		switch plane := controlPlaneIn(vpc, api, subnet); {
		case !plane.Sends(node, port):
			return fmt.Errorf("the control plane's security groups %v let nothing out to the pod's node on port %d", plane.IDs(), port)
		case !node.Admits(plane, port):
			return fmt.Errorf("the security groups %v of the pod's node do not admit the control plane on port %d", host.Groups, port)
		}
	}
	return nil
}
