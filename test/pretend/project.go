// Package pretend deploys platforms without an engine or a cloud: it writes the state that
// a deploy of the synthesized stacks would leave, and answers the guard's questions.
package pretend

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/test/synth"
)

// Project is a folder with a configuration, and the account that it is deployed to.
type Project struct {
	t testing.TB
	// File is the configuration. The output and the state are beside it.
	File    string
	Account *Account
	// Platform and Stacks are those of the last synthesis.
	Platform *config.Platform
	Stacks   []app.Stack
}

// New returns a project that has synthesized a configuration, and deployed nothing.
func New(t testing.TB, yaml string) *Project {
	t.Helper()
	p := &Project{t: t, File: synth.Project(t, ""), Account: newAccount(t.TempDir())}
	return p.Edit(yaml)
}

// Deployed returns a project that has deployed a configuration.
func Deployed(t testing.TB, yaml string) *Project {
	t.Helper()
	return New(t, yaml).Deploy()
}

// Path returns a path in the project's folder.
func (p *Project) Path(name string) string { return filepath.Join(filepath.Dir(p.File), name) }

// OutDir is the output folder.
func (p *Project) OutDir() string { return p.Path("cdktf.out") }

// Edit changes the configuration, and synthesizes it.
func (p *Project) Edit(yaml string) *Project {
	p.t.Helper()
	synth.Must(p.t, p.TryEdit(yaml))
	return p
}

// TryEdit is Edit for a configuration that validation or preflight may refuse.
func (p *Project) TryEdit(yaml string) (err error) {
	synth.Must(p.t, os.WriteFile(p.File, []byte(yaml), 0o644))
	if p.Platform, err = app.Load(p.File, io.Discard); err != nil {
		return err
	}
	return p.synthesize(filepath.Base(p.File)+yaml, func(places app.Places) ([]app.Stack, error) { return app.Synth(p.Platform, places) })
}

// Teardown synthesizes every stack as a destroy does.
func (p *Project) Teardown() *Project {
	p.t.Helper()
	yaml, err := os.ReadFile(p.File)
	synth.Must(p.t, err)
	synth.Must(p.t, p.synthesize("teardown"+filepath.Base(p.File)+string(yaml), func(places app.Places) ([]app.Stack, error) {
		return app.SynthTeardown(p.Platform, places, p.Platform.Resolve().StackNames(), nil)
	}))
	return p
}

type output struct {
	stacks []app.Stack
	files  map[string][]byte
}

// outputs saves a second synthesis of the same text. Output holds no absolute path, so it serves any project.
var outputs = map[string]output{}

func (p *Project) synthesize(key string, write func(app.Places) ([]app.Stack, error)) (err error) {
	synth.Must(p.t, os.RemoveAll(p.OutDir()))
	out, known := outputs[key]
	if !known {
		if out.stacks, err = write(app.Places{OutDir: p.OutDir(), ConfigFile: p.File, Warnings: io.Discard}); err != nil {
			return err
		}
		out.files = map[string][]byte{"manifest.json": p.Read("cdktf.out/manifest.json")}
		for _, stack := range out.stacks {
			out.files["stacks/"+stack.Name+"/cdk.tf.json"] = p.Read("cdktf.out/stacks/" + stack.Name + "/cdk.tf.json")
		}
		outputs[key] = out
	}
	for name, content := range out.files {
		p.Write("cdktf.out/"+name, string(content))
	}
	p.Stacks = nil
	for _, stack := range out.stacks {
		stack.Dir = p.Path("cdktf.out/stacks/" + stack.Name)
		p.Stacks = append(p.Stacks, stack)
	}
	return nil
}

// Read returns a file of the project.
func (p *Project) Read(name string) []byte {
	p.t.Helper()
	content, err := os.ReadFile(p.Path(name))
	synth.Must(p.t, err)
	return content
}

// Write puts a file in the project.
func (p *Project) Write(name, content string) { write(p.t, p.Path(name), []byte(content)) }

func write(t testing.TB, file string, content []byte) {
	t.Helper()
	synth.Must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	synth.Must(t, os.WriteFile(file, content, 0o644))
}

// Open gives the guard the output and the state as they are now.
func (p *Project) Open() (*guard.Platform, error) {
	return guard.Open(p.t.Context(), p.OutDir(), p.Account.Connect)
}

// Guard is Open where that must succeed.
func (p *Project) Guard() *guard.Platform {
	p.t.Helper()
	platform, err := p.Open()
	synth.Must(p.t, err)
	return platform
}

// Check asks the guard about a deploy of every stack.
func (p *Project) Check() (guard.Findings, error) {
	platform, err := p.Open()
	if err != nil {
		return nil, err
	}
	return platform.CheckDeploy(p.t.Context(), "")
}
