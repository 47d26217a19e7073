package rehearsal

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/rehearsal/charts"
	"github.com/drydock/drydock/internal/rehearsal/foreign"
)

// Report is the outcome of a rehearsal, as --json gives it.
type Report struct {
	Passed  bool    `json:"passed"`
	Error   string  `json:"error,omitempty"`
	Seconds float64 `json:"seconds"`
	// Steps are those that ended, in that order.
	Steps []Step `json:"steps"`
	// Checks say how much the steps prove.
	Checks []Check `json:"checks"`
	// Unjudged is what the emulator accepted for want of facts.
	Unjudged []unjudged.Entry `json:"unjudged"`
	// Changes is what the second configuration changed, if there were two.
	Changes plan.Summary `json:"changes,omitempty"`

	// The rest is for Terraform of the user's own.
	Problems  foreign.Problems `json:"problems,omitempty"`
	Resources *Resources       `json:"resources,omitempty"`
	// Left is what the destroy left behind.
	Left []string `json:"left,omitempty"`
}

// Resources counts those that were applied.
type Resources struct {
	Judged   int `json:"judged"`
	Accepted int `json:"accepted"`
	// AcceptedTypes counts those that were merely accepted, by type.
	AcceptedTypes map[string]int `json:"acceptedTypes"`
}

// Step is one line of a rehearsal's progress.
type Step struct {
	Name    string  `json:"name"`
	Passed  bool    `json:"passed"`
	Seconds float64 `json:"seconds"`
	Note    string  `json:"note,omitempty"`
}

// Check is one part of a platform, and how it was tried.
type Check struct {
	Name string   `json:"name"`
	How  Fidelity `json:"how"`
}

// Fidelity says how near to AWS a check came.
type Fidelity string

// A check is made by the real program, by a stand-in, or not at all.
const (
	Real      Fidelity = "real"
	Simulated Fidelity = "simulated"
	Skipped   Fidelity = "skipped"
)

func seconds(took time.Duration) float64 { return took.Round(100 * time.Millisecond).Seconds() }

func (r *run) writeJSON(took time.Duration, checks []Check, failure error) error {
	if r.JSON == nil {
		return nil
	}
	r.record.Passed, r.record.Seconds, r.record.Checks = failure == nil, seconds(took), append([]Check{}, checks...)
	if r.Stage != nil {
		r.record.Unjudged = r.Stage.Gateway.Unjudged.Entries()
	}
	if failure != nil {
		r.record.Error = failure.Error()
		r.record.Problems, _ = errors.AsType[foreign.Problems](failure)
	}
	encoder := json.NewEncoder(r.JSON)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r.record)
}

type checkList []Check

func (l *checkList) add(how Fidelity, names ...string) {
	for _, name := range names {
		*l = append(*l, Check{name, how})
	}
}

func (l *checkList) addAWS() {
	l.add(Simulated, "AWS, by moto and Drydock's gateway, which refuses to delete what is in use")
	l.add(Skipped, "your own IAM permissions, quotas and capacity")
}

func (l *checkList) addKubernetes(version string) {
	l.add(Real, "the API server, scheduler and controllers of Kubernetes "+version,
		"tokens from `aws eks get-token`, checked by their signature and against access entries and aws-auth")
	l.add(Simulated, "nodes, which join if their user data, role, admission, CNI and network would let them",
		"pods, also those of EKS add-ons, which turn Ready without running once they are placed",
		"admission webhooks, which admit if a ready pod, the security groups and the certificate let the API server call them")
	l.add(Skipped, "whether your charts' images can be pulled")
}

func (l *checkList) addCharts(supplies []charts.Supply) {
	for _, chart := range supplies {
		if chart.Rendered {
			l.add(Real, "release "+chart.Release+", rendered from "+chart.Origin)
		} else {
			l.add(Skipped, "release "+chart.Release+": not rendered; give --charts DIR or --fetch-charts to install the real chart")
		}
	}
}

func (r *Session) checks() (checks checkList) {
	add := checks.add
	programs := filepath.Base(r.Stage.Engine) + " and the providers, applying the synthesized JSON"
	if r.DeployOnly {
		add(Skipped, "reading back and the second plan")
	}
	if r.DeployOnly || r.Keep {
		add(Skipped, "protection, the destroy and the search for leftovers")
	}
	add(Real, programs)
	checks.addAWS()
	if len(r.Policies) > 0 {
		add(Simulated, "the deployer's policies, by each call's action and, in S3, its resource")
	}
	if r.platform.State.S3 != nil {
		add(Real, "the S3 backend and its lock file, against moto")
	}
	if r.platform.Cluster != nil {
		checks.addKubernetes(r.kubernetesVersion + ", standing in for " + r.platform.Cluster.Version)
	}
	if r.platform.Resolve().RunsNomad {
		add(Real, "Nomad's agents, with TLS, gossip encryption and ACLs, configured by the user data and set up by the SSM document")
	}
	if r.platform.Resolve().RunsNomad && r.platform.Nomad.Ingress != nil {
		add(Real, "Traefik, with its job's arguments and workload identity, routing to a service of the rehearsal's own")
		add(Simulated, "the load balancer, which carries no request")
	}
	if len(r.platform.Resolve().Lustres()) > 0 {
		add(Simulated, "Lustre and its links to S3, which hold no files; nothing is mounted")
	}
	if r.platform.HyperPod != nil {
		add(Simulated, "HyperPod, whose nodes appear if its prerequisites are met, and run no script")
	}
	if r.platform.HyperPod != nil && len(r.platform.HyperPod.Teams) > 0 {
		add(Simulated, "task governance, which makes the teams' namespaces and runs no queue")
	}
	add(Simulated, r.standIns...)
	checks.addCharts(r.charts.Supplies())
	return checks
}
