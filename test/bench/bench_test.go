// Package bench_test times Drydock beside an empty cdktf app, and beside an earlier release. `make bench` runs it.
package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func build(b *testing.B, pkg string) string {
	binary := filepath.Join(b.TempDir(), "app")
	if output, err := exec.Command("go", "build", "-o", binary, pkg).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return binary
}

func withGroupsAndCharts(count int) string {
	var groups, charts strings.Builder
	for i := range count {
		fmt.Fprintf(&groups, "  group-%d: {instanceTypes: [m7i.large], min: 1, selfManaged: %v}\n", i, i%2 == 1)
		fmt.Fprintf(&charts, "  chart-%d: {chart: ./charts/hello}\n", i)
	}
	return "name: scale\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b]}\ncluster: {version: \"1.36\"}\n" +
		"nodeGroups:\n" + groups.String() + "charts:\n" + charts.String()
}

// synthesis is an app in a project of its own.
func synthesis(b *testing.B, app, config string, env []string) *program {
	return &program{args: []string{app}, dir: filepath.Dir(synth.Project(b, config)), env: env}
}

func BenchmarkApp(b *testing.B) {
	app, everythingText := build(b, synth.Root()), synth.ExampleText(b, "09-everything")
	for _, name := range []string{"DRYDOCK_CONFIG", "CDKTF_OUTDIR", "DRYDOCK_PREFLIGHT"} {
		synth.Must(b, os.Unsetenv(name))
	}
	var (
		empty      = synthesis(b, build(b, "./empty"), "", nil)
		wrong      = synthesis(b, app, strings.Replace(everythingText, "min: 2", "min: 9", 1), nil)
		everything = synthesis(b, app, everythingText, nil)
		five       = synthesis(b, app, withGroupsAndCharts(5), nil)
		fifty      = synthesis(b, app, withGroupsAndCharts(50), nil)
	)
	wrong.fails = true
	sideBySide(b, empty, wrong, everything, five, fifty)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(empty.median(), "empty-s")
	b.ReportMetric(100*wrong.median()/empty.median(), "wrong-option-%")
	b.ReportMetric(wrong.median(), "wrong-option-s")
	b.ReportMetric(everything.median(), "everything-s")
	b.ReportMetric(everything.median()/empty.median(), "everything-ratio")
	b.ReportMetric(everything.peakMegabytes(b), "everything-MB")
	b.ReportMetric((fifty.median()-empty.median())/(five.median()-empty.median()), "tenfold-ratio")
}
