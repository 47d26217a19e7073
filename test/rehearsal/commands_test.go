//go:build rehearsal

package rehearsal_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/emulator/stage"
	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/sys/tools"
)

// account is the local services, for the commands that people aim at AWS.
type account struct {
	*stage.Stage
	t        *testing.T
	config   string
	baseline readback.Inventory
}

// newAccount starts the services, with testdata/network.yaml and more lines as the configuration.
func newAccount(t *testing.T, more string) *account { return newAccountFor(t, "terraform", more) }

func newAccountFor(t *testing.T, engine, more string) *account {
	box, err := tools.Ensure(t.Context(), tools.Deploy, tools.Rehearse)
	must(t, err)
	dir, err := os.MkdirTemp("", "t") // short, since it holds sockets
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	services, _, err := stage.Start(t.Context(), stage.Options{
		Dir: dir, Tools: box, Engine: engine, Place: awsclient.Place{Account: "123456789012", Region: "us-west-2"},
	})
	must(t, err)
	t.Cleanup(services.Close)

	a := &account{Stage: services, t: t, config: filepath.Join(dir, "drydock.yaml")}
	text, err := os.ReadFile("testdata/network.yaml")
	must(t, err)
	must(t, os.WriteFile(a.config, append(text, more...), 0o600))
	goSettings := strings.Split(succeeds(t, exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOFLAGS")), "\n")
	a.Env = append(a.Env, "DRYDOCK_CONFIG="+a.config,
		"GOCACHE="+goSettings[0], "GOMODCACHE="+goSettings[1], "GOFLAGS="+goSettings[2], "GOPROXY=off")
	a.baseline = a.added()
	return a
}

// lean spares each command the schemas of the types that no example has.
func (a *account) lean() *account {
	for _, stack := range answered(filepath.Glob(filepath.Join(root, "__snapshots__", "*", "*.json"))) {
		a.Schema.Use(answered(os.ReadFile(stack)))
	}
	a.Env = append(a.Env, a.LeanEnv[slices.IndexFunc(a.LeanEnv, func(entry string) bool { return strings.HasPrefix(entry, "TF_REATTACH_PROVIDERS=") })])
	return a
}

func (a *account) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = root, a.Env
	return cmd
}

func (a *account) added() readback.Inventory {
	now, err := readback.TakeInventory(a.t.Context(), a.Stage)
	must(a.t, err)
	return now.Since(a.baseline)
}

func (a *account) destroysAll() {
	output := succeeds(a.t, a.command(binary, "destroy", "--auto-approve"))
	if contains(a.t, output, "Destroy complete!"); strings.Contains(output, "\x1b[0m") {
		a.t.Errorf("it coloured a pipe:\n%q", output)
	}
	if left := a.added(); len(left) > 0 {
		a.t.Errorf("these are left: %v", left)
	}
	if hosts := a.Proxy.Refused(); len(hosts) > 0 {
		a.t.Errorf("something tried to reach %v", hosts)
	}
}

// Left to the cdktf CLI, Ctrl-C ends the engine before it has saved its state or freed its lock.
func TestInterruptedDeployLosesNothing(t *testing.T) {
	t.Parallel()
	a := newAccount(t, "state: {s3: {bucket: interrupted, region: us-east-1}}\n")
	succeeds(t, a.command(a.Tools.Path("aws"), "s3", "mb", "s3://interrupted", "--region", "us-east-1"))
	a.baseline = append(a.baseline, "bucket interrupted")
	// As on AWS, the engine starts its own provider: a shared one stays stopped.
	a.Env = slices.DeleteFunc(a.Env, func(entry string) bool { return strings.HasPrefix(entry, "TF_REATTACH_PROVIDERS=") })

	r := start(t, a.command(binary, "deploy", "network", "--auto-approve"))
	for !strings.Contains(r.until("Creation complete"), "aws_subnet.") {
		continue
	}
	if status := r.interrupt(); status != 130 {
		t.Errorf("the exit status is %d, not 130", status)
	}
	if locks := succeeds(t, a.command(a.Tools.Path("aws"), "s3", "ls", "--recursive", "s3://interrupted")); strings.Contains(locks, ".tflock") {
		t.Errorf("the state is still locked: %s", locks)
	}
	a.destroysAll()
}

// Plain cdktf creates the network, and drydock finds it in the same state and destroys it.
func TestPlainCDKTFThenDrydock(t *testing.T) {
	t.Parallel()
	a := newAccount(t, "")
	command, added := a.command, a.added

	contains(t, fails(t, command(binary, "deploy")), "--auto-approve")
	contains(t, fails(t, command(binary, "deploy", "nodes", "--auto-approve")), "not deployed: network, cluster")
	contains(t, succeeds(t, command(a.Tools.Path("cdktf"), "deploy", "network", "--auto-approve", "--output", filepath.Join(a.Dir, "cdktf.out"))), "Apply complete!")
	contains(t, strings.Join(added(), "\n"), "VPC vpc-", "NAT gateway", "flow log", "role ", "log group")
	contains(t, fails(t, command(binary, "deploy", "nodes", "--auto-approve")), "not deployed: cluster;")
	contains(t, succeeds(t, command(binary, "deploy", "network", "--auto-approve")), "No changes.")

	t.Run("reading back can fail", func(t *testing.T) {
		platform, faults := config.Load(a.config)
		must(t, faults.Err())
		vpc := added()[slices.IndexFunc(added(), func(item string) bool { return strings.HasPrefix(item, "VPC vpc-") })]
		problems := func() (text string) {
			outputs := map[string]map[string]json.RawMessage{"network": {"vpc_id": []byte(`"` + strings.TrimPrefix(vpc, "VPC ") + `"`)}}
			for _, result := range readback.Read(t.Context(), readback.Subject{Platform: platform, AWS: a.AWS, Kubernetes: a.Kubernetes, Stage: a.Stage, Outputs: outputs}) {
				text += strings.Join(result.Problems, "\n")
			}
			return text
		}
		contains(t, problems(), "No cluster found")
		platform.Cluster, platform.NodeGroups = nil, nil
		if text := problems(); text != "" {
			t.Errorf("the network as deployed has problems: %s", text)
		}
		network := &platform.Network
		network.Cidr, network.Nat, network.FlowLogs, network.Endpoints = "10.9.0.0/16", constructs.NatSingle, nil, []string{"ssm"}
		contains(t, problems(), "not 10.9.0.0/16", "NAT gateways in use is 2, not 1", "having flow logs is true", "endpoint of ssm")
	})

	a.destroysAll()
	contains(t, succeeds(t, command(binary, "destroy", "--auto-approve")), "Nothing to destroy")
}
