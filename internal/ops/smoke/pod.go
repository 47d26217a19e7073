package smoke

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/sys/anonymous"
	"github.com/drydock/drydock/internal/sys/clientset"
)

// Label is on all that a test makes in the cluster.
const Label = "drydock/verify"

func temporary() metav1.ObjectMeta {
	return metav1.ObjectMeta{GenerateName: "drydock-verify-", Labels: map[string]string{Label: "true"}}
}

// newPod returns one that runs a script once, and that the strictest Pod Security Standard admits.
func (s Subject) newPod(namespace, script string, variables ...core.EnvVar) *core.Pod {
	const nobody = int64(65534)
	pod := &core.Pod{ObjectMeta: temporary(), Spec: core.PodSpec{
		RestartPolicy: core.RestartPolicyNever, ActiveDeadlineSeconds: new(int64(s.Patience.Seconds())),
		Tolerations: []core.Toleration{{Key: "CriticalAddonsOnly", Operator: core.TolerationOpExists}},
		SecurityContext: &core.PodSecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(nobody), FSGroup: new(nobody), SeccompProfile: &core.SeccompProfile{Type: core.SeccompProfileTypeRuntimeDefault},
		},
		Containers: []core.Container{{
			Name: "test", Image: s.Image, Command: []string{"sh", "-ec", script}, TerminationMessagePolicy: core.TerminationMessageFallbackToLogsOnError,
			Env:             append(variables, core.EnvVar{Name: "HOME", Value: "/tmp"}, core.EnvVar{Name: "AWS_REGION", Value: s.Config.Region}),
			SecurityContext: &core.SecurityContext{AllowPrivilegeEscalation: new(false), Capabilities: &core.Capabilities{Drop: []core.Capability{"ALL"}}},
		}},
	}}
	pod.Namespace, pod.Labels["sidecar.istio.io/inject"] = cmp.Or(namespace, metav1.NamespaceDefault), "false" // a sidecar would never end
	if s.onlyFargate() {
		s.selectForFargate(pod, namespace == "")
	} else {
		pod.Spec.NodeSelector = map[string]string{core.LabelOSStable: "linux"}
	}
	return pod
}

func (s Subject) onlyFargate() bool {
	p := s.Config
	return len(p.FargateProfiles) > 0 && len(p.NodeGroups)+len(p.NodePools) == 0 && p.Cluster.AutoMode == nil && p.HyperPod == nil
}

// selectForFargate takes a selector with no labels, since a Service of the user's may choose its pods by the same ones.
func (s Subject) selectForFargate(pod *core.Pod, anyNamespace bool) {
	for _, name := range slices.Sorted(maps.Keys(s.Config.FargateProfiles)) {
		for _, selector := range s.Config.FargateProfiles[name].Selectors {
			selects, _ := path.Match(selector.Namespace, pod.Namespace) // it has only * and ?
			switch {
			case len(selector.Labels) > 0:
			case selects:
				return
			case anyNamespace && !strings.ContainsAny(selector.Namespace, "*?"):
				pod.Namespace = selector.Namespace
				return
			}
		}
	}
	pod.Namespace = ""
}

// runPod fails unless the pod ends well.
func (s Subject) runPod(ctx context.Context, api clientset.Interface, wanted *core.Pod) (err error) {
	if wanted.Namespace == "" {
		return ErrNothingToTry
	}
	pods := api.CoreV1().Pods(wanted.Namespace)
	pod, err := pods.Create(context.WithoutCancel(ctx), wanted, metav1.CreateOptions{}) // or it might be made, and never known
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, remove(ctx, "pod", pod.Name, pods.Delete)) }()
	err = s.await(ctx, func(ctx context.Context) (bool, error) {
		now, err := pods.Get(ctx, pod.Name, metav1.GetOptions{})
		if err == nil {
			pod = now
		}
		return pod.Status.Phase == core.PodSucceeded || pod.Status.Phase == core.PodFailed, err
	})
	if pod.Status.Phase == core.PodSucceeded || ctx.Err() != nil {
		return err
	}
	return anonymous.Errorf("its pod is %s: %s", pod.Status.Phase, strings.TrimSpace(cmp.Or(whyNot(pod), fmt.Sprint(err))))
}

func whyNot(pod *core.Pod) string {
	for _, container := range pod.Status.ContainerStatuses {
		if ended := container.State.Terminated; ended != nil {
			return cmp.Or(ended.Message, ended.Reason)
		} else if waiting := container.State.Waiting; waiting != nil {
			return cmp.Or(waiting.Message, waiting.Reason)
		}
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Status == core.ConditionFalse {
			return condition.Message
		}
	}
	return pod.Status.Message
}

func remove(ctx context.Context, kind, name string, del func(context.Context, string, metav1.DeleteOptions) error) error {
	if err := del(context.WithoutCancel(ctx), name, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("cannot delete the test's %s %s, so please do: %w", kind, name, err)
	}
	return nil
}
