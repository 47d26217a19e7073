package simulator

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	served "github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
)

const (
	fargateNodePrefix = "fargate-"
	fargateScheduler  = "fargate-scheduler"
)

// sendToFargate does for an add-on's pods what Fargate's webhook does for any: one that a profile selects never gets a node.
func (s *Simulator) sendToFargate(ctx context.Context, namespace string, template *core.PodTemplateSpec) error {
	profiles, err := s.fargateProfiles(ctx)
	pod := core.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Labels: template.Labels}}
	if slices.ContainsFunc(profiles, func(profile *ekstypes.FargateProfile) bool { return selects(profile, pod) }) {
		template.Spec.SchedulerName = fargateScheduler
	}
	return err
}

// releaseFargate removes the Node that a deleted pod had to itself.
func (s *Simulator) releaseFargate(ctx context.Context, pod core.Pod) error {
	if pod.Spec.NodeName != fargateNodePrefix+string(pod.UID) {
		return nil
	}
	if err := s.Kubernetes.CoreV1().Nodes().Delete(ctx, pod.Spec.NodeName, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

// checkFargatePods judges the pods that the profile takes on AWS, even if the simulation has found a node for them.
func (s *Simulator) checkFargatePods(
	ctx context.Context, cluster *ekstypes.Cluster, vpc *reach.VPC, profile *ekstypes.FargateProfile,
) error {
	pods, err := s.Kubernetes.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	onFargate := func(pod core.Pod) bool {
		owner := metav1.GetControllerOf(&pod)
		isLater := profile.CreatedAt == nil || pod.CreationTimestamp.After(*profile.CreatedAt)
		return pod.DeletionTimestamp == nil && selects(profile, pod) && (owner == nil || owner.Kind != "DaemonSet") &&
			(isLater || strings.HasPrefix(pod.Spec.NodeName, fargateNodePrefix))
	}
	for _, pod := range pods.Items {
		if !onFargate(pod) {
			continue
		}
		lack := lackedByFargate(pod, s.Gateway.Associations(s.Cluster))
		if lack == "" && s.mountsEBS(ctx, pod) {
			lack = "an EBS volume"
		}
		if lack != "" {
			return fmt.Errorf("the pod %s/%s needs %s, which Fargate does not give", pod.Namespace, pod.Name, lack)
		}
		if err := s.checkNames(vpc, inClusterGroup(cluster, profile.Subnets)[0], pod, pods.Items); err != nil {
			return err
		}
	}
	return nil
}

func lackedByFargate(pod core.Pod, associations []served.Association) string {
	isBound := func(a served.Association) bool {
		return a.Namespace == pod.Namespace && a.ServiceAccount == pod.Spec.ServiceAccountName
	}
	switch {
	case slices.ContainsFunc(associations, isBound):
		return "Pod Identity"
	case pod.Spec.HostNetwork:
		return "the host's network"
	}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		switch _, wantsGPU := c.Resources.Limits[acceleratorResources["nvidia"]]; {
		case wantsGPU:
			return "a GPU"
		case c.SecurityContext != nil && aws.ToBool(c.SecurityContext.Privileged):
			return "a privileged container"
		case slices.ContainsFunc(c.Ports, func(port core.ContainerPort) bool { return port.HostPort != 0 }):
			return "a host port"
		}
	}
	return ""
}

// mountsEBS passes over a claim or a class that cannot be read, since the pod then shows as Pending.
func (s *Simulator) mountsEBS(ctx context.Context, pod core.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume core.Volume) bool {
		if volume.PersistentVolumeClaim == nil {
			return false
		}
		claims := s.Kubernetes.CoreV1().PersistentVolumeClaims(pod.Namespace)
		claim, err := claims.Get(ctx, volume.PersistentVolumeClaim.ClaimName, metav1.GetOptions{})
		if err != nil || aws.ToString(claim.Spec.StorageClassName) == "" {
			return false
		}
		class, err := s.Kubernetes.StorageV1().StorageClasses().Get(ctx, *claim.Spec.StorageClassName, metav1.GetOptions{})
		return err == nil && strings.Contains(class.Provisioner, "ebs")
	})
}

// checkNames says why a pod on Fargate cannot ask coredns on a node or, if it is coredns, be asked from one.
func (s *Simulator) checkNames(vpc *reach.VPC, fargate reach.Host, pod core.Pod, all []core.Pod) error {
	const port = 53
	isDNS := func(pod core.Pod) bool { return pod.Labels[addonLabel] == "coredns" }
	for _, other := range all {
		stored, _ := s.interfaces.Load(other.Spec.NodeName)
		node, placed := stored.(reach.Host)
		if !placed || isDNS(pod) == isDNS(other) || other.DeletionTimestamp != nil {
			continue
		}
		client, from, to := pod, vpc.End(fargate.Subnet, fargate.Groups), vpc.End(node.Subnet, node.Groups)
		if isDNS(pod) {
			client, from, to = other, to, from
		}
		if client.Spec.DNSPolicy == core.DNSClusterFirst && !client.Spec.HostNetwork && (!from.Sends(to, port) || !to.Admits(from, port)) {
			return fmt.Errorf("the pod %s/%s resolves no names: the security groups %v do not reach coredns in %v on port 53",
				client.Namespace, client.Name, from.IDs(), to.IDs())
		}
	}
	return nil
}

var logGroupSetting = regexp.MustCompile(`(?im)^\s*log_group_name\s+(\S+)`)

// checkFargateLogs says why a log router that has been given settings would send nothing.
func (s *Simulator) checkFargateLogs(ctx context.Context, executionRole rights.Role) error {
	const name = "aws-observability"
	settings, err := s.Kubernetes.CoreV1().ConfigMaps(name).Get(ctx, "aws-logging", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	namespace, namespaceErr := s.Kubernetes.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	if err := errors.Join(err, namespaceErr); err != nil {
		return err
	}
	if namespace.Labels[name] != "enabled" {
		return errors.New("no logs are sent from Fargate: the namespace aws-observability lacks the label aws-observability=enabled")
	}
	group := logGroupSetting.FindStringSubmatch(settings.Data["output.conf"])
	if group == nil {
		return nil
	}
	stream := s.Place.ARN("logs", "log-group:"+group[1]+":log-stream:"+rights.Unknown)
	return executionRole.Check("by Fargate to send logs",
		rights.Request{Action: "logs:CreateLogStream", Resource: stream}, rights.Request{Action: "logs:PutLogEvents", Resource: stream})
}
