package simulator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	served "github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// Install starts an add-on's pods, and returns when the scheduler has placed its controller or has refused to.
func (s *Simulator) Install(ctx context.Context, cluster, name string) error {
	if cluster != s.Cluster {
		return nil
	}
	if err := s.checkCertManager(ctx, name); err != nil {
		return err
	}
	sh, known := shapes[name]
	if !known {
		s.Gateway.Unjudged.Add(unjudged.Addon, "whether the pods of %s can be placed", name)
		return nil
	}
	out, err := s.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &cluster, AddonName: &name})
	if err != nil {
		return err
	}
	wanted, err := sh.placement(aws.ToString(out.Addon.ConfigurationValues))
	if err != nil {
		return err
	}
	if err := s.removeWorkloads(ctx, name); err != nil {
		return err
	}
	api, namespace, version := s.Kubernetes.AppsV1(), served.AddonNamespace(name), aws.ToString(out.Addon.AddonVersion)
	_, err = s.Kubernetes.CoreV1().Namespaces().Create(ctx, &core.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if err := s.patiently(ctx, func() error { return s.createService(ctx, name, sh) }); err != nil {
		return err
	}
	if sh.agent != "" {
		everywhere := placement{Tolerations: everything}
		meta, selector, pod := everywhere.pods(name, sh.agent, version)
		agent := &apps.DaemonSet{ObjectMeta: meta, Spec: apps.DaemonSetSpec{Selector: selector, Template: pod}}
		if _, err := api.DaemonSets(namespace).Create(ctx, agent, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	if sh.controller == "" {
		return nil
	}
	meta, selector, pod := wanted.pods(name, sh.controller, version)
	if err := s.sendToFargate(ctx, namespace, &pod); err != nil {
		return err
	}
	controller := &apps.Deployment{ObjectMeta: meta, Spec: apps.DeploymentSpec{Replicas: wanted.ReplicaCount, Selector: selector, Template: pod}}
	if controller, err = api.Deployments(namespace).Create(ctx, controller, metav1.CreateOptions{}); err != nil {
		return err
	}
	if err := s.awaitPlaces(ctx, controller); err != nil {
		return err
	}
	return s.patiently(ctx, func() error { return s.checkCredentials(ctx, name) })
}

// needsCertManager holds the add-ons that EKS does not install without it.
var needsCertManager = []string{"adot", "amazon-sagemaker-hyperpod-training-operator"}

// checkCertManager takes it as an add-on, as a release, or as whatever has defined its kinds.
func (s *Simulator) checkCertManager(ctx context.Context, addon string) error {
	if !slices.Contains(needsCertManager, addon) {
		return nil
	}
	_, addonErr := s.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &s.Cluster, AddonName: new("cert-manager")})
	_, kindsErr := s.Kubernetes.Discovery().ServerResourcesForGroupVersion("cert-manager.io/v1")
	if released, err := s.hasRelease(ctx, "cert-manager"); released || addonErr == nil || kindsErr == nil || err != nil {
		return err
	}
	return &served.IssueError{Code: "K8sResourceNotFound", Err: fmt.Errorf("cert-manager is not installed on this cluster, and %s needs it first", addon)}
}

// createService leaves one that is there, since admission comes before the API server notices.
func (s *Simulator) createService(ctx context.Context, addon string, sh shape) error {
	if sh.service == "" {
		return nil
	}
	api := s.Kubernetes.CoreV1().Services(served.AddonNamespace(addon))
	if _, err := api.Get(ctx, sh.service, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	_, err := api.Create(ctx, &core.Service{
		ObjectMeta: metav1.ObjectMeta{Name: sh.service, Labels: map[string]string{addonLabel: addon}},
		Spec:       core.ServiceSpec{Selector: labelsOf(addon, sh.controller), Ports: []core.ServicePort{{Port: 443}}},
	}, metav1.CreateOptions{})
	if err != nil {
		return &served.IssueError{Code: "AdmissionRequestDenied", Err: err}
	}
	return nil
}

func (s *Simulator) awaitPlaces(ctx context.Context, controller *apps.Deployment) error {
	// The scheduler may not have heard yet of a node or a free place that is there.
	const patience = 15
	refusals, since := 0, time.Now()
	own := metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(controller.Spec.Selector)}
	return wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, longestWait+time.Minute, false, func(ctx context.Context) (bool, error) {
		pods, err := s.Kubernetes.CoreV1().Pods(controller.Namespace).List(ctx, own)
		if err != nil {
			return false, err
		}
		placed, reason := int32(0), ""
		for _, pod := range pods.Items {
			switch {
			case pod.DeletionTimestamp != nil || pod.CreationTimestamp.Before(&controller.CreationTimestamp):
			case pod.Spec.NodeName != "":
				placed++
			case reason == "":
				reason = unschedulable(pod)
			}
		}
		if now, err := s.Kubernetes.AppsV1().Deployments(controller.Namespace).Get(ctx, controller.Name, metav1.GetOptions{}); err == nil && reason == "" {
			reason = podsRefused(*now)
		}
		if reason == "" {
			return placed >= *controller.Spec.Replicas, nil
		}
		if refusals++; refusals < patience || s.mayYetChange(since) {
			return false, nil
		}
		if grown, err := s.scaleUp(ctx); grown || err != nil {
			refusals = 0
			return false, err
		}
		return false, fmt.Errorf("the add-on is unhealthy, since %s has nowhere to run: %s", controller.Name, reason)
	})
}

// checkCredentials says why the EBS driver's controller could make no volume.
func (s *Simulator) checkCredentials(ctx context.Context, addon string) error {
	const account, purpose = "ebs-csi-controller-sa", "by the EBS driver"
	request := createsVolume(s.Place)
	if addon != "aws-ebs-csi-driver" {
		return nil
	}
	role, bound, err := s.boundRole(ctx, addon, account)
	if err != nil {
		return err
	}
	if bound {
		return role.Check(purpose, request)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.machines {
		if m.role.Check(purpose, request) == nil {
			return nil
		}
	}
	return fmt.Errorf("no role is bound to the service account %s, and no node's role is allowed %s", account, request.Action)
}

// Uninstall removes an add-on's workloads and its Service.
func (s *Simulator) Uninstall(ctx context.Context, cluster, name string) error {
	if _, known := shapes[name]; cluster != s.Cluster || !known {
		return nil
	}
	err := s.removeWorkloads(ctx, name)
	if service := shapes[name].service; service != "" && err == nil {
		if err = s.Kubernetes.CoreV1().Services(served.AddonNamespace(name)).Delete(ctx, service, metav1.DeleteOptions{}); apierrors.IsNotFound(err) {
			return nil
		}
	}
	return err
}

func (s *Simulator) removeWorkloads(ctx context.Context, name string) error {
	api, namespace := s.Kubernetes.AppsV1(), served.AddonNamespace(name)
	return errors.Join(
		api.Deployments(namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, ofAddon(name)),
		api.DaemonSets(namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, ofAddon(name)),
	)
}
