package bench_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/barepath"
	"github.com/drydock/drydock/test/synth"
)

// machine has one commit's files, and at first no tools and nothing in any cache.
type machine struct {
	checkout, tools, path string
	env                   []string
}

func newMachine(b *testing.B, commit string) *machine {
	dir := b.TempDir()
	m := &machine{checkout: filepath.Join(dir, "drydock"), tools: filepath.Join(dir, "tools"), path: barepath.Without(b, barepath.Tools...)}
	(&program{dir: synth.Root(), args: []string{"sh", "-ec", `mkdir "$2"; git archive "$1" | tar -x -C "$2"`, "sh", commit, m.checkout}}).run(b)
	fromOurMakefile := []string{"GOFLAGS", "CGO_ENABLED", "MAKEFLAGS", "DRYDOCK_CONFIG"}
	m.env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return slices.Contains(fromOurMakefile, strings.Split(entry, "=")[0]) })
	for _, cache := range []string{"GOCACHE", "GOMODCACHE", "CONDA_PKGS_DIRS", "npm_config_cache", "XDG_CACHE_HOME"} {
		m.env = append(m.env, cache+"="+filepath.Join(dir, cache))
	}
	m.env = append(m.env, "DRYDOCK_TOOLS="+m.tools, "PATH="+m.path)
	b.Cleanup(func() { m.command("go", "clean", "-modcache").run(b) }) // its files are read-only
	return m
}

func (m *machine) command(args ...string) *program {
	return &program{args: args, dir: m.checkout, env: m.env}
}

func (m *machine) drydock(args ...string) *program {
	return m.command(append([]string{filepath.Join(m.checkout, "bin", "drydock")}, args...)...)
}

func (m *machine) toolsMegabytes(b *testing.B) float64 {
	kibibytes, err := strconv.ParseFloat(strings.Fields(m.command("du", "-sk", m.tools).run(b))[0], 64)
	synth.Must(b, err)
	return kibibytes * 1024 / 1e6
}

func compare(b *testing.B, unit string, now, then float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(now, unit)
	b.ReportMetric(then, unit+"-then")
	b.ReportMetric(now/then, unit+"-ratio")
}

// BenchmarkRelease sets the last commit beside the released one. It downloads every module and tool twice.
func BenchmarkRelease(b *testing.B) {
	now, then := newMachine(b, "HEAD"), newMachine(b, synth.ReleasedCommit)
	first, firstThen := now.command("make", "rehearse"), then.command("make", "rehearse")
	first.time(b)
	firstThen.time(b)
	b.Run("first rehearsal", func(b *testing.B) {
		compare(b, "s", first.median(), firstThen.median())
		compare(b, "tools-MB", now.toolsMegabytes(b), then.toolsMegabytes(b))
	})
	b.Run("rehearsal", func(b *testing.B) {
		rehearsal, rehearsalThen := now.drydock("rehearse"), then.drydock("rehearse")
		inRounds(b, rehearsal, rehearsalThen)
		compare(b, "s", rehearsal.median(), rehearsalThen.median())
		b.Logf("seconds: %.1f, then %.1f", rehearsal.seconds, rehearsalThen.seconds)
	})

	// From here on both run on one Node.js.
	node, err := filepath.Glob(filepath.Join(now.tools, "nodejs-*", "exposed"))
	synth.Must(b, err)
	for _, m := range []*machine{now, then} {
		m.env = append(m.env, "PATH="+node[0]+":"+m.path)
		m.command("go", "build", "-o", "bin/app", ".").run(b)
	}
	b.Run("check", func(b *testing.B) {
		check, checkThen := now.drydock("check", "--config", "examples/01-eks.yaml"), then.drydock("check", "--config", "examples/01-eks.yaml")
		sideBySide(b, check, checkThen)
		compare(b, "s", check.median(), checkThen.median())
	})
	for name, config := range map[string]string{
		"everything": synth.ExampleText(b, "09-everything"), "5 of each": withGroupsAndCharts(5), "50 of each": withGroupsAndCharts(50),
	} {
		b.Run("synth of "+name, func(b *testing.B) {
			app := synthesis(b, filepath.Join(now.checkout, "bin", "app"), config, now.env)
			appThen := synthesis(b, filepath.Join(then.checkout, "bin", "app"), config, then.env)
			sideBySide(b, app, appThen)
			compare(b, "s", app.median(), appThen.median())
			compare(b, "MB", app.peakMegabytes(b), appThen.peakMegabytes(b))
		})
	}
}
