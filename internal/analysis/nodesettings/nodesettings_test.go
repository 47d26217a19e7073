package nodesettings_test

import (
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/drydock/drydock/internal/analysis/nodesettings"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/test/verdict"
)

var node = nodesettings.Node{Minor: 35, Type: "m7i.large", VCPUs: 2, MemoryMiB: 8192, DiskGiB: 50, NoNvidia: true}

func TestNodeConfig(t *testing.T) {
	for spec, want := range map[string]string{
		`{kubelet: {config: {maxPods: 20, kubeReserved: {cpu: 100m, memory: 1Gi}, imageGCHighThresholdPercent: 70, imageGCLowThresholdPercent: 50}}}`: "",
		`{kubelet: {flags: ['--node-labels="team=a,node.kubernetes.io/pool=b"', --max-pods 20, --v=4, --fail-swap-on], config: }}`:                    "",
		`{kubelet: {config: {evictionSoft: {memory.available: 10%}, evictionSoftGracePeriod: {memory.available: 1m}}}}`:                               "",
		`{containerd: {config: "[debug]\nlevel = 'info'"}, instance: {localStorage: {strategy: RAID0}}}`:                                              "",

		`{kubelet: {maxPods: 20}}`:                                                                  "warning nodeadm ignores it",
		`{kubelet: {config: {max-pods: 20}}}`:                                                       "warning the kubelet ignores it … write maxPods",
		`{instance: {localStorage: {strategy: raid0}}}`:                                             "warning RAID0",
		`{kubelet: {flags: "--max-pods=20"}}`:                                                       "error put it in a list",
		`{kubelet: {config: {maxPods: "20"}}}`:                                                      "error remove the quotes",
		`{kubelet: {config: {clusterDNS: 172.20.0.10}}}`:                                            "error put it in a list",
		`{kubelet: {config: {imageMaximumGCAge: 7d}}}`:                                              "error not a duration",
		`{containerd: {config: "level: info"}}`:                                                     "error not TOML",
		`{kubelet: {config: {imageGCHighThresholdPercent: 70}}}`:                                    "error 80 by default",
		`{kubelet: {flags: [--image-gc-low-threshold=90]}}`:                                         "error 85 by default",
		`{kubelet: {config: {shutdownGracePeriod: 20s}}}`:                                           "error 30s by default",
		`{kubelet: {config: {evictionSoft: {memory.available: 1Gi}}}}`:                              "error no grace period",
		`{kubelet: {flags: ["--eviction-hard=memory.avail<1Gi"]}}`:                                  "error memory.available",
		`{kubelet: {config: {kubeReserved: {memory: 1GB}}}}`:                                        "error not a quantity",
		`{kubelet: {config: {systemReserved: {cpu: "500"}}}}`:                                       "error 2 vCPUs of m7i.large",
		`{kubelet: {config: {kubeReserved: {memory: 6Gi}, evictionHard: {memory.available: 30%}}}}`: "error 8192 MiB",
		`{kubelet: {config: {containerLogMaxFiles: 1}}}`:                                            "error 2 or more",
		`{kubelet: {config: {topologyManagerPolicy: single-numa}}}`:                                 "error single-numa-node",
		`{kubelet: {config: {featureGates: {TTLAfterFinished: true}}}}`:                             "error was last in Kubernetes 1.24",
		`{kubelet: {config: {featureGates: {NodeSwapp: true}}}}`:                                    "warning did you mean NodeSwap?",
		`{kubelet: {flags: [--node-labels=node-role.kubernetes.io/worker=yes]}}`:                    "error may not give itself",
		`{kubelet: {flags: [--register-with-taints=a=b:NO_SCHEDULE]}}`:                              "error not a taint",
		`{kubelet: {flags: [--container-runtime=remote]}}`:                                          "error was last in Kubernetes 1.26",
		`{kubelet: {flags: [--pod-infra-container-image=pause]}}`:                                   "error was last in Kubernetes 1.34",
		`{kubelet: {flags: [max-pods=20]}}`:                                                         "error two dashes",
		`{kubelet: {flags: [--max-pods=many]}}`:                                                     "error not a whole number",
		`{kubelet: {flags: [--use-max-pods=false]}}`:                                                "warning an unknown one stops it",
	} {
		config := verdict.YAML(t, "{apiVersion: node.eks.aws/v1alpha1, kind: NodeConfig, spec: "+spec+"}")
		verdict.Expect(t, spec, nodesettings.ReadNodeConfigs([]any{config}, node).Faults, want)
	}
}

func TestBottlerocket(t *testing.T) {
	for settings, want := range map[string]string{
		`kubernetes = {max-pods = 20, image-gc-high-threshold-percent = "90", cluster-dns-ip = ["10.0.0.10"], ids-per-pod = 65536}`: "",
		`kubernetes = {node-taints = {a = "b:NoSchedule", c = [":NoExecute"]}, eviction-hard = {"memory.available" = "5%"}}`:        "",
		`container-registry = {mirrors = [{registry = "docker.io", endpoint = ["https://mirror.example.com"]}]}`:                    "",
		`host-containers.admin.enabled = true`: "",

		`kubernetes.max-pods = "20"`:                                "error remove the quotes",
		`kubernetes.max_pods = 20`:                                  "error write max-pods",
		`kubernetes.max-pod = 20`:                                   "warning did you mean",
		`max-pods = 20`:                                             "warning settings.kubernetes.max-pods",
		`host-containers.admin.enabled = "true"`:                    "error remove the quotes",
		`host-containers.admin.user-data = "{\"ssh\": {}}"`:         "error not base64",
		`kernel.sysctl."vm.max_map_count" = 262144`:                 "error quote it",
		`kernel.sysctl.vm.max_map_count = "262144"`:                 "error dots needs quotes",
		`host-containers.admn.enabled = true`:                       "warning no source",
		`kernel.lockdown = "off"`:                                   "error integrity",
		`kubernetes.eviction-hard.memory.available = "5%"`:          "error as one key",
		`kubernetes.node-labels."node-role.kubernetes.io/a" = "b"`:  "error may not give itself",
		`kubernetes.node-taints.dedicated = "NoSchedule"`:           "error not a taint",
		`kubernetes.image-gc-high-threshold-percent = 75`:           "error 80 by default",
		`kubernetes.shutdown-grace-period-for-critical-pods = "1m"`: "error shutdownGracePeriod",
		`kubernetes.kube-reserved.memory = "16Gi"`:                  "error 8192 MiB",
		`kubelet-device-plugins.nvidia.pass-device-specs = true`:    "error NVIDIA",
	} {
		var document map[string]any
		if err := toml.Unmarshal([]byte("[settings]\n"+settings), &document); err != nil {
			t.Fatal(settings, err)
		}
		verdict.Expect(t, settings, nodesettings.ReadBottlerocket(shape.Plain(document), node).Faults, want)
	}
}
