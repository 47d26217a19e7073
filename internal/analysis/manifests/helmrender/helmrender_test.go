package helmrender

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/drydock/drydock/internal/analysis/manifests"
	"github.com/drydock/drydock/test/verdict"
)

func workload(kind, pod string) string {
	return "{apiVersion: apps/v1, kind: " + kind + ", metadata: {name: web}, spec: {template: {spec: " + pod + "}}}"
}

func TestCharts(t *testing.T) {
	const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	for _, c := range []struct{ metadata, template, values, level, want string }{
		{metadata: `kubeVersion: ">=1.30.0-0"`, template: configMap},
		{template: `{{ if .Capabilities.APIVersions.Has "policy/v1beta1" }}` + "{apiVersion: policy/v1beta1, kind: PodSecurityPolicy}{{ end }}"},
		{template: workload("Deployment", "{containers: [{name: a}]}"), level: "baseline"},
		{template: "{apiVersion: v1, kind: Pod, metadata: {annotations: {helm.sh/hook: test}}, spec: {hostPID: true}}", level: "baseline"},
		{template: "# {{ .Values.replicas }}", values: "{replicas: 2}"},

		{metadata: `kubeVersion: ">=1.30.0"`, template: configMap, want: "error end each bound with -0"},
		{metadata: `kubeVersion: "<1.34.0-0"`, template: configMap, want: "error does not admit Kubernetes 1.35"},
		{metadata: "dependencies: [{name: redis, version: 1.0.0}]", template: configMap, want: "error helm dependency build"},
		{template: "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget}", want: "error last had in 1.24 … use policy/v1 PodDisruptionBudget"},
		{template: "{apiVersion: extensions/v1beta1, kind: Ingress}", want: "error networking.k8s.io/v1 Ingress"},
		{template: "{apiVersion: v1, kind: Deployment}", want: "error use apps/v1 Deployment"},
		{template: "{apiVersion: storage.k8s.io/v1beta1, kind: VolumeAttributesClass}", want: "warning may leave off"},
		{template: `{{ required "give a host" .Values.host }}`, want: "error give a host"},
		{template: `{{ required "no secret" (lookup "v1" "Secret" "a" "b").data }}`, want: "warning no secret"},
		{template: "a: b\n  c: d", want: "error not YAML"},
		{template: workload("Deployment", "{containers: [{name: a, env: [{name: PORT, value: 80}]}]}"), want: "error cannot read"},
		{template: workload("Deployment", "{containers: [{name: a}], env: []}"), want: "warning spec.template.spec.env"},
		{template: "# {{ .Values.replicas }}", values: "{replicaCount: 2}", want: "warning values.replicaCount"},
		{template: workload("DaemonSet", "{hostNetwork: true}"), level: "baseline", want: "error DaemonSet web … hostNetwork=true"},
		{template: workload("StatefulSet", "{containers: [{name: a}]}"), level: "restricted", want: "error runAsNonRoot"},
	} {
		dir := filepath.Join(t.TempDir(), "chart")
		if err := os.CopyFS(dir, fstest.MapFS{
			"Chart.yaml":       {Data: []byte("apiVersion: v2\nname: chart\nversion: 1.0.0\n" + c.metadata)},
			"templates/a.yaml": {Data: []byte(c.template)},
		}); err != nil {
			t.Fatal(err)
		}
		values, _ := verdict.YAML(t, c.values).(map[string]any)
		labels := map[string]map[string]string{}
		if c.level != "" {
			labels["shop"] = map[string]string{"pod-security.kubernetes.io/enforce": c.level}
		}
		got := manifests.Render(manifests.Release{Chart: dir, Name: "a", Namespace: "shop", Minor: 35, Values: []map[string]any{values}, Labels: labels})
		verdict.Expect(t, c.metadata+c.template, slices.Concat(got.Templates, got.APIs, got.PodSecurity), c.want)
	}
}
