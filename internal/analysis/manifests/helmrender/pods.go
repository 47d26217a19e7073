package helmrender

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	admission "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/drydock/drydock/internal/analysis/manifests"
)

func (r *reading) readTyped(h header, object runtime.Object) {
	switch o := object.(type) {
	case *corev1.Pod:
		r.readPods(h, corev1.PodTemplateSpec{ObjectMeta: o.ObjectMeta, Spec: o.Spec})
	case *appsv1.Deployment:
		r.readPods(h, o.Spec.Template)
	case *appsv1.DaemonSet:
		r.readPods(h, o.Spec.Template)
	case *appsv1.StatefulSet:
		r.readPods(h, o.Spec.Template)
		for _, claim := range o.Spec.VolumeClaimTemplates {
			r.Claims["the claim "+claim.Name+" of "+h.String()] = claim.Spec.StorageClassName
		}
	case *batchv1.Job:
		r.readPods(h, o.Spec.Template)
	case *batchv1.CronJob:
		r.readPods(h, o.Spec.JobTemplate.Spec.Template)
	case *corev1.PersistentVolumeClaim:
		if o.Spec.VolumeName == "" && o.Spec.Selector == nil {
			r.Claims[h.String()] = o.Spec.StorageClassName
		}
	case *storagev1.StorageClass:
		r.Classes = append(r.Classes, o.Name)
	case *corev1.PersistentVolume:
		r.Classes = append(r.Classes, o.Spec.StorageClassName)
	}
}

func (r *reading) readPods(h header, template corev1.PodTemplateSpec) {
	pod := manifests.Pod{Owner: h.String(), EveryNode: h.Kind == "DaemonSet", NodeSelector: template.Spec.NodeSelector}
	for _, c := range template.Spec.Containers {
		pod.CPUs += requested(c, corev1.ResourceCPU)
		pod.MemoryMiB += requested(c, corev1.ResourceMemory) / (1 << 20)
	}
	namespace, given := h.Metadata.Namespace.(string)
	if !given || namespace == "" {
		namespace = r.Namespace
	}
	pod.Namespace, pod.Labels, pod.NeedsHost = namespace, template.Labels, needsHost(template.Spec)
	r.Pods = append(r.Pods, pod)
	r.checkPodSecurity(h, namespace, template)
}

func needsHost(spec corev1.PodSpec) string {
	if spec.HostNetwork {
		return "the host's network"
	}
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		switch {
		case c.SecurityContext != nil && c.SecurityContext.Privileged != nil && *c.SecurityContext.Privileged:
			return "a privileged container"
		case slices.ContainsFunc(c.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 }):
			return "a host port"
		case requested(c, "nvidia.com/gpu") > 0:
			return "a GPU"
		}
	}
	return ""
}

// requested falls back on the limit, as Kubernetes does.
func requested(c corev1.Container, resource corev1.ResourceName) float64 {
	quantity, given := c.Resources.Requests[resource]
	if !given {
		quantity = c.Resources.Limits[resource]
	}
	return quantity.AsApproximateFloat64()
}

func (r *reading) checkPodSecurity(h header, namespace string, template corev1.PodTemplateSpec) {
	open := admission.LevelVersion{Level: admission.LevelPrivileged, Version: admission.LatestVersion()}
	wanted, malformed := admission.PolicyToEvaluate(r.Labels[namespace], admission.Policy{Enforce: open, Audit: open, Warn: open})
	cluster := admission.MajorMinorVersion(1, r.Minor)
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), &cluster)
	if err != nil || len(malformed) > 0 { // another rule names a malformed label
		return
	}
	if result := policy.AggregateCheckResults(evaluator.EvaluatePod(wanted.Enforce, &template.ObjectMeta, &template.Spec)); !result.Allowed {
		r.PodSecurity.Add(nil, "", fmt.Sprintf("the pods of %s break the %s level that the namespace %s enforces: %s", h, wanted.Enforce.Level, namespace, result.ForbiddenDetail()),
			"change the chart's security settings, or the namespace's pod-security.kubernetes.io/enforce")
	}
}
