package constructs

import (
	"cmp"
	"path"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	pod "github.com/drydock/drydock/internal/providers/kubernetes/podv1"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const (
	sampleRegistry, sampleImage = "public.ecr.aws", "/docker/library/busybox:1.37.0"
	// The import may still be running when the pod starts. The file's path is $1.
	sampleScript = `trap exit TERM; until cat "$1"; do sleep 5; done; date >"$(dirname "$1")/hello_from_pod.txt"; sleep infinity & wait`
)

func (s resourceScope) samplePod(props LustreVolumesProps, claim cdktf.TerraformResource) {
	namespace, claimName, _ := strings.Cut(props.Claims[0], "/")
	// Kubernetes expands $(NAME) in a command, and reads $$ as $.
	file := strings.ReplaceAll(path.Join("/data", props.SampleFile), "$", "$$")
	pod.NewPodV1(s.scope, new("sample"), &pod.PodV1Config{
		Provider: s.provider, DependsOn: s.after(claim), Lifecycle: replacedWith(claim, "id"), // a claim in use cannot go
		Metadata: &pod.PodV1Metadata{
			Name: new(props.Name + "-sample"), Namespace: &namespace,
			// A sidecar would show as a change in every plan, and a bare pod would pin its node.
			Labels:      tftext.Map(map[string]string{"sidecar.istio.io/inject": "false"}),
			Annotations: tftext.Map(map[string]string{"cluster-autoscaler.kubernetes.io/safe-to-evict": "true"}),
		},
		Spec: &pod.PodV1Spec{
			AutomountServiceAccountToken: false,
			Toleration:                   []*pod.PodV1SpecToleration{{Key: new(systemTaint), Operator: new("Exists")}, {Key: new(healthCheckTaint), Operator: new("Exists")}},
			Container: []*pod.PodV1SpecContainer{{
				Name:        new("sample"),
				Image:       new(cmp.Or(props.SampleImageRegistry, sampleRegistry) + sampleImage),
				Command:     tftext.List([]string{"sh", "-c", sampleScript, "sample", file}),
				VolumeMount: []*pod.PodV1SpecContainerVolumeMount{{Name: new("data"), MountPath: new("/data")}},
			}},
			Volume: []*pod.PodV1SpecVolume{{Name: new("data"), PersistentVolumeClaim: &pod.PodV1SpecVolumePersistentVolumeClaim{ClaimName: &claimName}}},
		},
	})
}
