//go:build rehearsal

package rehearsal_test

import (
	"os"
	"regexp"
	"slices"
	"testing"
	"time"
)

func TestInterruptLeavesNoProcess(t *testing.T) {
	t.Parallel()
	r := rehearse(t, "drydock.yaml", nil)
	r.until("deploy network")
	for !slices.Contains(r.processes(), "terraform") {
		if len(r.processes()) == 0 {
			t.Fatal("it ended before the engine was seen")
		}
		time.Sleep(50 * time.Millisecond)
	}
	if status := r.interrupt(); status != 130 {
		t.Errorf("the exit status is %d, not 130", status)
	}
	contains(t, r.output, "interrupted")
	r.leftNothing()
}

func TestFailureNamesStackResourceAndLog(t *testing.T) {
	t.Parallel()
	r := rehearse(t, "test/rehearsal/testdata/broken.yaml", nil)
	if status := r.wait(); status != 1 {
		t.Errorf("the exit status is %d, not 1", status)
	}
	contains(t, r.output, "the deploy of stack addons failed", "helm_release.charts_broken_release", "70000")
	named := regexp.MustCompile(`See (\S+\.log)`).FindStringSubmatch(r.output)
	if named == nil {
		t.Fatal("no log is named")
	}
	log, err := os.ReadFile(named[1])
	must(t, err)
	contains(t, string(log), "70000")
	if left := r.processes(); len(left) > 0 {
		t.Errorf("these are still running: %v", left)
	}
}
