package simulator

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Stall is a pod, a Deployment or a claim that cannot go on as things are.
type Stall struct {
	// Release is the Helm release that waits for it, or empty for a claim that belongs to none.
	Release string
	// Retried is set if Kubernetes may take many seconds to try again, as it does for a volume or a pod that was refused.
	Retried bool
	Reason  string
}

// Stalls lists what a release that is being installed, or whoever made a claim, may be waiting for.
func (s *Simulator) Stalls(ctx context.Context) (stalls []Stall, _ error) {
	waiting, err := s.releases(ctx, "pending-install,pending-upgrade")
	if err != nil {
		return nil, err
	}
	pods, err := s.Kubernetes.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName="})
	if err != nil {
		return nil, err
	}
	for _, pod := range pods.Items {
		reason := unschedulable(pod)
		if release := s.releaseOf(ctx, pod); reason != "" && slices.Contains(waiting, release) {
			if grown, err := s.scaleUp(ctx); grown || err != nil {
				return nil, err
			}
			forVolume := strings.Contains(strings.ToLower(reason), "volume")
			stalls = append(stalls, Stall{release, forVolume, fmt.Sprintf("release %s waits for the pod %s/%s, which has nowhere to run: %s", release, pod.Namespace, pod.Name, reason)})
		}
	}
	deployments, err := s.Kubernetes.AppsV1().Deployments(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, deployment := range deployments.Items {
		if release, reason := deployment.Annotations[releaseAnnotation], podsRefused(deployment); reason != "" && slices.Contains(waiting, release) {
			stalls = append(stalls, Stall{release, true, fmt.Sprintf("release %s waits for the Deployment %s/%s, whose pods are refused: %s", release, deployment.Namespace, deployment.Name, reason)})
		}
	}
	claims, err := s.Kubernetes.CoreV1().PersistentVolumeClaims(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, claim := range claims.Items {
		release := claim.Annotations[releaseAnnotation]
		if claim.Status.Phase == core.ClaimPending && (release == "" || slices.Contains(waiting, release)) {
			stalls = append(stalls, Stall{release, true, fmt.Sprintf("the claim %s/%s stays Pending: no volume matches it, and nothing provisions one for its class %q",
				claim.Namespace, claim.Name, *cmp.Or(claim.Spec.StorageClassName, new("")))})
		}
	}
	return stalls, nil
}

// StalledWorkloads lists the pods with nowhere to run that belong to neither a release nor an add-on, such as those of a kubernetes_deployment.
func (s *Simulator) StalledWorkloads(ctx context.Context) (stalls []Stall, _ error) {
	pods, err := s.Kubernetes.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=", LabelSelector: "!" + addonLabel})
	if err != nil {
		return nil, err
	}
	for _, pod := range pods.Items {
		if reason := unschedulable(pod); reason != "" && s.releaseOf(ctx, pod) == "" {
			if grown, err := s.scaleUp(ctx); grown || err != nil {
				return nil, err
			}
			stalls = append(stalls, Stall{Retried: true, Reason: fmt.Sprintf("the pod %s/%s has nowhere to run: %s", pod.Namespace, pod.Name, reason)})
		}
	}
	return stalls, nil
}

// podsRefused returns the API server's reason for not creating a Deployment's pods, or "".
func podsRefused(deployment apps.Deployment) string {
	for _, condition := range deployment.Status.Conditions {
		if condition.Type == apps.DeploymentReplicaFailure && condition.Status == core.ConditionTrue {
			return condition.Message
		}
	}
	return ""
}

// unschedulable returns the scheduler's reason for not placing a pod, or "".
func unschedulable(pod core.Pod) string {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == core.PodScheduled && condition.Status == core.ConditionFalse && condition.Reason != core.PodReasonSchedulingGated {
			return cmp.Or(condition.Message, condition.Reason)
		}
	}
	return ""
}

// releaseOf returns the release of a pod or of its owner. A ReplicaSet has the annotations of its Deployment.
func (s *Simulator) releaseOf(ctx context.Context, pod core.Pod) string {
	var (
		marked metav1.Object = &pod
		err    error
	)
	if owner := metav1.GetControllerOf(&pod); owner != nil {
		switch api := s.Kubernetes.AppsV1(); owner.Kind {
		case "ReplicaSet":
			marked, err = api.ReplicaSets(pod.Namespace).Get(ctx, owner.Name, metav1.GetOptions{})
		case "StatefulSet":
			marked, err = api.StatefulSets(pod.Namespace).Get(ctx, owner.Name, metav1.GetOptions{})
		case "DaemonSet":
			marked, err = api.DaemonSets(pod.Namespace).Get(ctx, owner.Name, metav1.GetOptions{})
		}
	}
	if err != nil { // the owner has just gone
		return ""
	}
	return marked.GetAnnotations()[releaseAnnotation]
}
