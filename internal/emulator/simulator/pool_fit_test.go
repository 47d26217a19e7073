package simulator

import (
	"testing"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func TestWhichTypeAPoolHasForAPod(t *testing.T) {
	var pool nodePool
	pool.Spec.Template.Spec.NodeClassRef.Group = karpenterGroup
	pool.Spec.Template.Spec.Requirements = []core.NodeSelectorRequirement{
		{Key: core.LabelInstanceTypeStable, Operator: core.NodeSelectorOpIn, Values: []string{"m7i.large", "m7i.4xlarge", "m7g.xlarge"}},
	}
	asks := func(name core.ResourceName, amount string) core.PodSpec {
		requests := core.ResourceList{name: resource.MustParse(amount)}
		return core.PodSpec{Containers: []core.Container{{Resources: core.ResourceRequirements{Requests: requests}}}}
	}
	for name, c := range map[string]struct {
		spec core.PodSpec
		want string
	}{
		"any":             {core.PodSpec{}, "m7i.large"},
		"large":           {asks(core.ResourceCPU, "8"), "m7i.4xlarge"},
		"on Arm":          {core.PodSpec{NodeSelector: map[string]string{core.LabelArchStable: "arm64"}}, "m7g.xlarge"},
		"with a GPU":      {asks("nvidia.com/gpu", "1"), ""},
		"of another team": {core.PodSpec{NodeSelector: map[string]string{"team": "b"}}, ""},
	} {
		if got, _ := pool.typeFor(core.Pod{Spec: c.spec}, func(string) bool { return true }); got != c.want {
			t.Errorf("a pod %s gets %q", name, got)
		}
	}
}
