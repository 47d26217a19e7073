package deploy

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/synth/apigate"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/process"
)

// A cluster that was in use before answers at once or not at all, so this is shorter than a new stack's own wait.
const apiWaitSeconds = 30

// checkAPI names why a stack that was deployed before cannot reach Kubernetes
// now. The stack's own gate runs only when it is created, and on later
// deploys the providers would say no more than "Unauthorized" or "timeout".
func (d *Driver) checkAPI(ctx context.Context, stack app.Stack) error {
	if !stack.Kubernetes {
		return nil
	}
	platform, err := d.open(ctx)
	if err != nil || !platform.Stack(stack.Name).State.Deployed() {
		return err
	}
	p, cluster := d.Platform, platform.Stack(stackgraph.Cluster).State
	target := apigate.Target{
		Name: p.Name, Region: p.Region, Endpoint: cluster.Output("endpoint"), CertificateAuthority: cluster.Output("certificate_authority"),
		Proxy: p.Cluster.ProxyURL, Caller: p.Resolve().Target().Caller(), WaitSeconds: apiWaitSeconds,
	}
	if target.Endpoint == "" {
		return fmt.Errorf("stack %s needs the cluster's outputs, and there are none; deploy the cluster stack", stack.Name)
	}
	var reason strings.Builder
	cmd := exec.Command("sh", "-c", apigate.Command)
	cmd.Env, cmd.Stderr = slices.Clone(d.Engine.Env), &reason
	for name, value := range target.Env() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if err := process.Run(ctx, cmd); err != nil {
		return fmt.Errorf("stack %s was not started. %s (%w)", stack.Name, strings.TrimSpace(reason.String()), err)
	}
	return nil
}
