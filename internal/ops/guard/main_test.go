package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

// Parts of configurations. Tests share whole ones where they can, since each text is synthesized only once.
const (
	network = "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b]}\n"
	cluster = network + "cluster: {version: \"1.35\"}\n"
	nodes   = cluster + "nodeGroups: {general: {instanceTypes: [m7i.large], min: 2}}\n"
	apps    = nodes + "addons: {ebsCsi: {}}\nnamespaces: {apps: {}}\n"
	db      = apps + "charts: {db: {chart: ./charts/hello, namespace: apps}}\n"

	unprotected = "protect: false\n"
)

// with replaces texts, given as old and new in turn.
func with(yaml string, oldAndNew ...string) string {
	for pair := range slices.Chunk(oldAndNew, 2) {
		if !strings.Contains(yaml, pair[0]) {
			panic(pair[0] + " is not in " + yaml)
		}
		yaml = strings.Replace(yaml, pair[0], pair[1], 1)
	}
	return yaml
}

// edit is a change to a deployed platform.
type edit struct {
	name, after string
	// want begins each finding in turn, as in "refused charts.db: would uninstall". With none, the guard must be quiet.
	want []string
}

func quiet(name, after string) edit { return edit{name: name, after: after} }

func finds(name, after string, want ...string) edit { return edit{name, after, want} }

// try judges each edit of a project, and deploys none.
func try(t *testing.T, p *pretend.Project, edits ...edit) {
	t.Helper()
	for _, e := range edits {
		if err := p.TryEdit(e.after); err != nil {
			t.Errorf("%s: %v", e.name, err)
			continue
		}
		findings, err := p.Check()
		expect(t, e.name, findings, err, e.want...)
	}
}

func expect(t *testing.T, name string, findings guard.Findings, err error, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%s %s", map[bool]string{false: "refused", true: "allowed"}[f.Allowed], f))
		if f.Remedy == "" || f.Stack == "" {
			t.Errorf("%s: %+v lacks its stack or its remedy", name, f)
		}
	}
	if err != nil || !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("%s: the guard says %v\n%s\nwant\n%s", name, err, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func requireError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v; want %q in it", err, part)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }
