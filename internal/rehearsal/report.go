package rehearsal

import (
	"fmt"
	"strings"
	"time"
)

func (r *run) printf(format string, args ...any) {
	r.printing.Lock()
	defer r.printing.Unlock()
	fmt.Fprintf(r.Out, format, args...)
}

// The marks that begin a line of progress.
const (
	passedMark   = "ok"
	underWayMark = "..."
	failedMark   = "FAIL"
)

func (r *run) line(mark, title string, took time.Duration, note string) {
	if mark != underWayMark {
		r.printing.Lock()
		r.record.Steps = append(r.record.Steps, Step{title, mark == passedMark, seconds(took), note})
		r.printing.Unlock()
	}
	r.printf("%s\n", strings.TrimRight(fmt.Sprintf("%-4s %-20s %5s  %s", mark, title, took.Round(time.Second), note), " "))
}

// detail adds a note under the last line.
func (r *run) detail(note string) { r.printf("%33s%s\n", "", note) }

// begin starts timing something, and returns the function that reports it done.
func (r *run) begin(title string) func(note string) {
	began := time.Now()
	return func(note string) { r.line(passedMark, title, time.Since(began), note) }
}

func (r *run) report(took time.Duration, checks []Check) {
	names := map[Fidelity][]string{}
	for _, check := range checks {
		names[check.How] = append(names[check.How], check.Name)
	}
	r.printf("\nThe rehearsal passed in %s.\n", took.Round(time.Second))
	r.section("Real", names[Real])
	r.section("Simulated", names[Simulated])
	r.section("Skipped", names[Skipped])
	var unjudged []string
	for _, entry := range r.Stage.Gateway.Unjudged.Entries() {
		unjudged = append(unjudged, fmt.Sprintf("%3d× %s: %s", entry.Count, entry.Kind, entry.What))
	}
	r.section(fmt.Sprintf("Accepted without being judged (%d)", len(unjudged)), unjudged)
	r.printf("Nothing here has run on AWS: a rehearsal is evidence, not proof.\n")
}

func (r *run) section(heading string, items []string) {
	if len(items) > 0 {
		r.printf("%s:\n%s\n", heading, indent(items))
	}
}
