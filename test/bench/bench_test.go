// Package bench_test times the built app beside an empty cdktf app. `make bench` runs it.
package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/drydock/drydock/test/synth"
)

type program struct {
	binary, config string
	fails          bool
	seconds        []float64
}

func build(b *testing.B, pkg string) string {
	binary := filepath.Join(b.TempDir(), "app")
	if output, err := exec.Command("go", "build", "-o", binary, pkg).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return binary
}

func (p *program) command() *exec.Cmd {
	cmd := exec.Command(p.binary)
	cmd.Dir = filepath.Dir(p.config)
	return cmd
}

func (p *program) time(b *testing.B) {
	began := time.Now()
	if output, err := p.command().CombinedOutput(); (err != nil) != p.fails {
		b.Fatalf("%v\n%s", err, output)
	}
	p.seconds = append(p.seconds, time.Since(began).Seconds())
}

// median leaves out the first run, which fills jsii's cache.
func (p *program) median() float64 {
	sorted := slices.Sorted(slices.Values(p.seconds[1:]))
	return sorted[len(sorted)/2]
}

// peakMegabytes samples the memory of the app and its Node processes together, counting a shared page once.
func (p *program) peakMegabytes(b *testing.B) float64 {
	cmd := p.command()
	synth.Must(b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	var peak uint64
	for {
		select {
		case err := <-ended:
			synth.Must(b, err)
			return float64(peak) * 1024 / 1e6
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, kibibytes(&process.Process{Pid: int32(cmd.Process.Pid)}))
		}
	}
}

func kibibytes(p *process.Process) (total uint64) {
	if maps, err := p.MemoryMaps(true); err == nil { // or it has just ended
		total = (*maps)[0].Pss
	}
	children, _ := p.Children() // likewise
	for _, child := range children {
		total += kibibytes(child)
	}
	return total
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

// BenchmarkApp runs each case once in every round, so that a busy moment weighs on all alike.
func BenchmarkApp(b *testing.B) {
	app, everythingText := build(b, synth.Root()), synth.ExampleText(b, "09-everything")
	for _, name := range []string{"DRYDOCK_CONFIG", "CDKTF_OUTDIR", "DRYDOCK_PREFLIGHT"} {
		synth.Must(b, os.Unsetenv(name))
	}
	var (
		empty      = &program{binary: build(b, "./empty"), config: synth.Project(b, "")}
		wrong      = &program{binary: app, config: synth.Project(b, strings.Replace(everythingText, "min: 2", "min: 9", 1)), fails: true}
		everything = &program{binary: app, config: synth.Project(b, everythingText)}
		five       = &program{binary: app, config: synth.Project(b, withGroupsAndCharts(5))}
		fifty      = &program{binary: app, config: synth.Project(b, withGroupsAndCharts(50))}
	)
	round := func() {
		for _, p := range []*program{empty, wrong, everything, five, fifty} {
			p.time(b)
		}
	}
	round()
	for b.Loop() {
		round()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(empty.median(), "empty-s")
	b.ReportMetric(100*wrong.median()/empty.median(), "wrong-option-%")
	b.ReportMetric(everything.median()/empty.median(), "everything-ratio")
	b.ReportMetric(everything.peakMegabytes(b), "everything-MB")
	b.ReportMetric((fifty.median()-empty.median())/(five.median()-empty.median()), "tenfold-ratio")
}

// BenchmarkColdBuild builds the app with an empty build cache, and the modules already downloaded.
func BenchmarkColdBuild(b *testing.B) {
	for b.Loop() {
		b.Setenv("GOCACHE", b.TempDir())
		build(b, synth.Root())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "cold-build-s")
}
