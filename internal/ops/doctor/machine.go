package doctor

import (
	"context"
	"os/exec"
	"strings"

	"github.com/drydock/drydock/internal/sys/tools"
)

// Machine checks the programs that Drydock needs, and installs none.
func (r *Report) Machine(ctx context.Context) {
	for _, program := range [][2]string{{"curl", "waits for the Kubernetes API"}, {"git", "fetches HyperPod's chart"}} {
		if path, err := exec.LookPath(program[0]); err == nil {
			r.Say(Fine, program[0], "%s", path)
		} else {
			r.Say(Failed, program[0], "is not on PATH, and it %s; install it", program[1])
		}
	}
	r.tools(ctx, "deploy tools", tools.Apply(), Failed)
	r.tools(ctx, "rehearse tools", tools.Servers, Doubt) // a deploy can do without
}

func (r *Report) tools(ctx context.Context, subject string, set tools.Set, ifLacking Status) {
	switch missing, err := tools.Missing(ctx, set); {
	case err != nil:
		for problem := range strings.Lines(err.Error()) {
			r.Say(ifLacking, subject, "%s", strings.TrimSpace(problem))
		}
	case len(missing) > 0:
		r.Say(Fine, subject, "will be installed on first use: %s", strings.Join(missing, ", "))
	default:
		r.Say(Fine, subject, "installed, or on PATH in versions that will do")
	}
}
