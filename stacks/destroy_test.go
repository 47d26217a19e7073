package stacks_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const sweepHook, waitHook = "terraform_data.eks_sweep_*", "terraform_data.load-balancers_wait_*"

func TestHooksAreInOrderAndRunOnlyInADestroy(t *testing.T) {
	output := synth.Example(t, "03-istio")
	cluster, addons := output.Stack("cluster"), output.Stack("addons")
	cluster.RequireOrder("aws_security_group.*", sweepHook)
	cluster.RequireOrder(sweepHook, "aws_eks_cluster.*")
	addons.RequireOrder("helm_release.load-balancer-controller_*", waitHook)
	addons.RequireOrder(waitHook, "helm_release.istio_*")
	addons.RequireOrder(waitHook, "helm_release.charts_*")
	addons.RequireOrder(waitHook, "kubernetes_namespace_v1.*")
	harmless := map[string]string{"triggers_replace": "null", "lifecycle": "null", "provisioner.0.local-exec.when": "destroy", "provisioner.1": "null"}
	cluster.Expect(sweepHook, harmless)
	addons.Expect(waitHook, harmless)
	for _, group := range cluster.All("aws_security_group.*") {
		if group.At("tags", "drydock:cluster").Text() != cluster.One(sweepHook).At("input", "cluster").Text() {
			t.Errorf("a sweep would not know %s for Terraform's", group.Address)
		}
	}
}

func TestHookFindsTheProgramOrSaysHow(t *testing.T) {
	const profile = `it's "$(ours)" ${x}`
	cluster := variant(t, "01-eks", "profile: "+profile).Stack("cluster")
	cluster.Expect(sweepHook, map[string]string{"input.profile": profile})
	command := cluster.One(sweepHook).At("provisioner", "0", "local-exec", "command").Text()

	dir := filepath.Join(t.TempDir(), "a folder")
	synth.Must(t, os.Mkdir(dir, 0o755))
	synth.Must(t, os.WriteFile(filepath.Join(dir, "drydock"), []byte("#!/bin/sh\necho \"ran $*\"\n"), 0o755))
	for _, c := range []struct {
		env, want string
		fails     bool
	}{
		{"PATH=" + dir, "ran hook sweep", false},
		{"DRYDOCK_BIN=" + filepath.Join(dir, "drydock"), "ran hook sweep", false},
		{"PATH=" + t.TempDir(), "set DRYDOCK_BIN", true},
	} {
		cmd := exec.Command("/bin/sh", "-c", command)
		cmd.Env = []string{c.env}
		out, err := cmd.CombinedOutput()
		requireContains(t, string(out), c.want)
		if (err != nil) != c.fails {
			t.Errorf("with %s: %v", c.env, err)
		}
	}
}

func TestRetiredStacksStillRunTheirHooks(t *testing.T) {
	live := synth.Example(t, "01-eks")
	retired := synth.Platform(t, "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a]}\nretire: [cluster, addons]")
	for stack, pattern := range map[string]string{"cluster": sweepHook, "addons": waitHook} {
		hook, removed := live.Stack(stack).One(pattern), retired.Stack(stack).At("removed", "0")
		if removed.At("from").Text() != hook.Address || removed.At("provisioner").JSON() != hook.At("provisioner").JSON() {
			t.Errorf("%s is not the hook %s", removed.JSON(), hook.Address)
		}
	}
}
