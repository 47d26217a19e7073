package deploy

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/drydock/drydock/internal/process"
)

// project is a cdktf project inside the output folder, so that an installed binary needs no checkout.
type project struct{ dir string }

// The app is never run, and with "go" for a language the CLI would ask for a Go toolchain.
const settings = `{"language": "typescript", "app": "false", "output": ".", "sendCrashReports": false}` + "\n"

// On Ctrl-C the CLI interrupts the engine and exits at once, which hangs up the
// engine's terminal. Deaf to that, the engine goes on to save its state and free its lock.
const engineScript = `#!/bin/sh
trap '' HUP
echo $$ >"$0.pid"
exec "$DRYDOCK_ENGINE" "$@"
`

func (p project) engine() string { return filepath.Join(p.dir, "engine") }

func (p project) env(engine string) []string {
	return []string{"TERRAFORM_BINARY_NAME=" + p.engine(), "DRYDOCK_ENGINE=" + engine}
}

func (p project) write(stack string) error {
	manifest, err := p.manifestOf(stack)
	if err != nil {
		return err
	}
	return errors.Join(
		os.MkdirAll(p.dir, 0o755),
		os.RemoveAll(p.engine()+".pid"),
		os.WriteFile(p.engine(), []byte(engineScript), 0o755),
		os.WriteFile(filepath.Join(p.dir, "cdktf.json"), []byte(settings), 0o644),
		os.WriteFile(filepath.Join(p.dir, "manifest.json"), manifest, 0o644),
	)
}

// manifestOf shows the CLI one stack with no dependencies, which the guards have checked.
// With --ignore-missing-stack-dependencies instead, it crashes when a destroy is dismissed.
func (p project) manifestOf(stack string) ([]byte, error) {
	type entry struct {
		Name          string          `json:"name"`
		ConstructPath string          `json:"constructPath"`
		Annotations   json.RawMessage `json:"annotations"`
		Dependencies  []string        `json:"dependencies"`
		Dir           string          `json:"workingDirectory"`
		File          string          `json:"synthesizedStackPath"`
	}
	var manifest struct {
		Stacks map[string]entry `json:"stacks"`
	}
	text, err := os.ReadFile(filepath.Join(p.dir, "..", "manifest.json"))
	if err == nil {
		err = json.Unmarshal(text, &manifest)
	}
	own, listed := manifest.Stacks[stack]
	if !listed {
		return nil, errors.Join(fmt.Errorf("manifest.json lacks the stack %s", stack), err)
	}
	own.Dependencies, own.Dir, own.File = []string{}, path.Join("..", own.Dir), path.Join("..", own.File)
	manifest.Stacks = map[string]entry{stack: own}
	return json.Marshal(manifest)
}

// awaitEngine returns when the engine that the CLI started last has ended.
func (p project) awaitEngine() {
	text, _ := os.ReadFile(p.engine() + ".pid") // missing if none was started
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	for err == nil && process.Running(pid) {
		time.Sleep(100 * time.Millisecond)
	}
}
