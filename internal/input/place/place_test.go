package place_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

// The construct's path is the truth, which the address only abridges.
func TestAnEntrysResourcesHaveItsPlaceWhateverItsKey(t *testing.T) {
	entries := func(body string, keys ...string) (text string) {
		for _, key := range keys {
			text += key + ": {" + strings.ReplaceAll(body, "KEY", key) + "}, "
		}
		return text
	}
	const group = "instanceTypes: [m7i.large], min: 1, policies: [Amazon_Policy]"
	model, err := tfmodel.Load(synth.Platform(t, fmt.Sprintf(`
name: demo
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.35", access: {%s}}
nodeGroups: {%s}
namespaces: {%s}
identities: {%s}
charts: {%s}
lustre: {repositories: {%s}}
nomad: {efs: {volumes: {%s}}}
`,
		entries(`principal: "arn:aws:iam::123456789012:role/KEY", policy: view`, "ops", "read_policy", "access"),
		entries(group, "gpu_large", "worker_group", "worker-group", "managed", "my-role")+entries(group+", selfManaged: true", "spot_group"),
		entries("labels: {team: a}", "apps", "my-namespace", "spaces"),
		entries("namespace: apps, policies: [ReadOnlyAccess]", "reader", "app-role"),
		entries("chart: ./charts/hello", "db", "my-release", "arts"),
		entries("", "data", "raw_bucket", "my-link"),
		entries("", "cache", "old-files"),
	)).Dir)
	synth.Must(t, err)
	sections := map[string]string{
		"eks/access/": "cluster.access.", "managed/": "nodeGroups.", "self-managed/": "nodeGroups.", "namespaces/": "namespaces.", "identities/": "identities.",
		"charts/": "charts.", "lustre/repositories/": "lustre.repositories.", "efs/volume-": "nomad.efs.volumes.",
	}
	seen := map[string]bool{}
	for _, stack := range model.Stacks {
		for _, b := range stack.Resources() {
			for prefix, section := range sections {
				if rest, inside := strings.CutPrefix(b.Path(), stack.Name+"/"+prefix); inside {
					key, _, _ := strings.Cut(rest, "/")
					if got := place.Of(stack.Name, b.Address()); got != section+key {
						t.Errorf("%s, from %s, is placed at %s", b.Address(), b.Path(), got)
					}
					seen[prefix] = true
				}
			}
		}
	}
	if len(seen) != len(sections) {
		t.Errorf("there were resources only under %v", seen)
	}
}

func TestOtherPlaces(t *testing.T) {
	for _, c := range [][3]string{
		{"addons", "aws_eks_addon.ebs-csi_addon_24CC4AD8", "addons.ebsCsi"},
		{"addons", "aws_eks_addon.eks_adot_addon_0123ABCD", "addons.eks.adot"},
		{"addons", "helm_release.nvidia-device-plugin_release_62F5B9FA", "addons.nvidiaDevicePlugin"},
		{"cluster", "aws_eks_addon.eks_kube-proxy_addon_BB597FC6", "addons.kubeProxy"},
		{"cluster", "aws_iam_role.eks_role_590E63AB", "cluster"},
		{"cluster", "aws_iam_role.eks_role", "imports.aws_iam_role.eks_role"},
		{"nodes", "terraform_data.roster", "nodeGroups"},
		{"efs", "aws_efs_file_system.efs_file-system_0123ABCD", "nomad.efs"},
	} {
		if got := place.Of(c[0], c[1]); got != c[2] {
			t.Errorf("%s in %s is placed at %s, not %s", c[1], c[0], got, c[2])
		}
	}
}

func TestWithinGoesByWholeKeys(t *testing.T) {
	for other, want := range map[string]bool{"charts.db": true, "charts": true, "charts.d": false, "charts.db.values": false, "": false} {
		if place.Within("charts.db", other) != want {
			t.Errorf("charts.db within %q should be %v", other, want)
		}
	}
}
