package rehearsal

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

func (r *Session) printf(format string, args ...any) {
	r.printing.Lock()
	defer r.printing.Unlock()
	fmt.Fprintf(r.Out, format, args...)
}

func (r *Session) line(mark, title string, took time.Duration, note string) {
	r.printf("%s\n", strings.TrimRight(fmt.Sprintf("%-4s %-20s %5s  %s", mark, title, took.Round(time.Second), note), " "))
}

// detail adds a note under the last line.
func (r *Session) detail(note string) { r.printf("%33s%s\n", "", note) }

// begin starts timing something, and returns the function that reports it done.
func (r *Session) begin(title string) func(note string) {
	began := time.Now()
	return func(note string) { r.line("ok", title, time.Since(began), note) }
}

func (r *Session) report(took time.Duration) {
	realThings := []string{"the cdktf CLI, " + filepath.Base(r.Stage.Engine) + " and the providers, applying the synthesized JSON"}
	simulated := []string{"AWS, by moto and Drydock's gateway; IAM, security groups and routes are stored, not enforced"}
	if r.platform.State.S3 != nil {
		realThings = append(realThings, "the S3 backend and its lock file, against moto")
	}
	if r.platform.Cluster != nil {
		version := "(version unknown)"
		if info, err := r.Stage.Kubernetes.Discovery().ServerVersion(); err == nil {
			version = info.Major + "." + info.Minor
		}
		realThings = append(realThings,
			fmt.Sprintf("the API server, scheduler and controllers of Kubernetes %s, standing in for %s", version, r.platform.Cluster.Version),
			"tokens from `aws eks get-token`, checked by their signature but not against access entries")
		simulated = append(simulated, "nodes and pods, which turn Ready without running; EKS add-ons, which start no pods")
	}
	if r.platform.RunsNomad() {
		realThings = append(realThings, "Nomad's agents, with TLS, gossip encryption and ACLs, configured by the user data and set up by the SSM document")
	}
	if r.platform.Lustre != nil {
		simulated = append(simulated, "Lustre and its links to S3, which hold no files; nothing is mounted")
	}
	if r.platform.HyperPod != nil {
		simulated = append(simulated, "HyperPod, whose nodes appear as its template says and run no script")
	}
	var notRendered []string
	for _, chart := range r.charts.Supplies() {
		if chart.Rendered {
			realThings = append(realThings, "release "+chart.Release+", rendered from "+chart.Origin)
		} else {
			notRendered = append(notRendered, "release "+chart.Release+": not rendered; give --charts DIR or --fetch-charts to install the real chart")
		}
	}
	r.printf("\nThe rehearsal passed in %s.\n", took.Round(time.Second))
	r.section("Real", realThings)
	r.section("Simulated", append(simulated, r.standIns...))
	r.section("Placeholders", notRendered)
	r.printf("Nothing here has run on AWS: a rehearsal is evidence, not proof.\n")
}

func (r *Session) section(heading string, items []string) {
	if len(items) > 0 {
		r.printf("%s:\n%s\n", heading, indent(items))
	}
}

func (r *Session) explainKept() error {
	with, err := r.Stage.WriteWrapper("KUBECONFIG=" + r.kubeconfig())
	if err != nil {
		return err
	}
	r.printf("\nThe platform is up. In another terminal, this script points a command at it:\n"+
		"  %[1]s aws ec2 describe-vpcs\n  %[1]s kubectl get nodes,pods --all-namespaces\n  %[1]s sh\n"+
		"Press Ctrl-C to take it down.\n", with)
	return nil
}
