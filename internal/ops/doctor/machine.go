package doctor

import (
	"os/exec"
	"runtime"

	"github.com/drydock/drydock/internal/sys/tools"
)

// Machine checks the programs that Drydock needs, and installs none.
func (r *Report) Machine() {
	if system := runtime.GOOS + "/" + runtime.GOARCH; system != "linux/amd64" {
		r.Say(Doubt, "system", "the pinned tools were tried only on linux/amd64, and this is %s", system)
	}
	for _, program := range [][2]string{{"curl", "waits for the Kubernetes API"}, {"git", "fetches HyperPod's chart"}} {
		if path, err := exec.LookPath(program[0]); err == nil {
			r.Say(Fine, program[0], "%s", path)
		} else {
			r.Say(Failed, program[0], "is not on PATH, and it %s; install it", program[1])
		}
	}
	installer, err := tools.FindConda()
	for _, set := range []tools.Set{tools.Deploy, tools.Rehearse} {
		switch subject := string(set) + " tools"; {
		case tools.Installed(set):
			r.Say(Fine, subject, "installed at the pinned versions")
		case err == nil:
			r.Say(Fine, subject, "not installed yet; %s will do so on first use", installer)
		default:
			r.Say(Failed, subject, "not installed; %v", err)
		}
	}
}
