//go:build rehearsal

// Package rehearsal_test runs the drydock binary as a user would. It installs the tools if need be, and takes minutes.
package rehearsal_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ps "github.com/shirou/gopsutil/v4/process"

	"github.com/drydock/drydock/internal/sys/process"
)

var root, binary string

func TestMain(m *testing.M) {
	if err := withBinary(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withBinary(m *testing.M) (err error) {
	if root, err = filepath.Abs("../.."); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "drydock-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "drydock")
	if out, err := exec.Command("go", "build", "-o", binary, filepath.Join(root, "cmd", "drydock")).CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build drydock: %w\n%s", err, out)
	}
	m.Run()
	return nil
}

// run is a drydock command under way.
type run struct {
	*testing.T
	cmd   *exec.Cmd
	lines *bufio.Scanner
	// output is what it has printed so far, and tmp is a rehearsal's TMPDIR.
	output, tmp string
}

func start(t *testing.T, cmd *exec.Cmd) *run {
	t.Helper()
	output, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	r := &run{T: t, cmd: cmd, lines: bufio.NewScanner(output)}
	t.Cleanup(func() {
		if cmd.ProcessState == nil {
			r.interrupt()
		}
	})
	return r
}

// shortTempDir is for a rehearsal, whose sockets cannot have long paths.
func shortTempDir(t *testing.T) string {
	t.Helper()
	tmp, err := os.MkdirTemp("", "t")
	must(t, err)
	t.Cleanup(func() {
		if !t.Failed() { // or the logs are wanted
			os.RemoveAll(tmp)
		}
	})
	return tmp
}

func rehearse(t *testing.T, config string, env []string, flags ...string) *run {
	t.Helper()
	tmp := shortTempDir(t)
	cmd := exec.Command(binary, append([]string{"rehearse", "--config", config}, flags...)...)
	cmd.Dir, cmd.Env = root, slices.Concat(os.Environ(), []string{"TMPDIR=" + tmp, "TERRAFORM_BINARY_NAME=terraform"}, env)
	r := start(t, cmd)
	r.tmp = tmp
	return r
}

func (r *run) nextLine() bool {
	more := r.lines.Scan()
	if more {
		r.Log(r.lines.Text())
		r.output += r.lines.Text() + "\n"
	}
	return more
}

// until reads up to the line that holds text, and returns it.
func (r *run) until(text string) string {
	r.Helper()
	for r.nextLine() {
		if strings.Contains(r.lines.Text(), text) {
			return r.lines.Text()
		}
	}
	r.Fatalf("it ended without printing %q", text)
	return ""
}

func (r *run) wait() (status int) {
	for r.nextLine() {
		continue
	}
	_ = r.cmd.Wait() // the status says it all
	return r.cmd.ProcessState.ExitCode()
}

func (r *run) interrupt() (status int) {
	must(r.T, r.cmd.Process.Signal(os.Interrupt))
	return r.wait()
}

// processes names the running programs that the rehearsal has started, however deep.
func (r *run) processes() []string {
	all, err := ps.Processes()
	must(r.T, err)
	var names []string
	for _, p := range all {
		env, _ := p.Environ() // unreadable for other users' and ended processes
		ours := slices.ContainsFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "TMPDIR="+r.tmp) })
		if name, err := p.Name(); ours && err == nil && process.Running(int(p.Pid)) {
			names = append(names, name)
		}
	}
	return names
}

func (r *run) leftNothing() {
	r.Helper()
	if left := r.processes(); len(left) > 0 {
		r.Errorf("these are still running: %v", left)
	}
	if left, _ := filepath.Glob(filepath.Join(r.tmp, "drydock-*")); len(left) > 0 {
		r.Errorf("its folder is still there: %v", left)
	}
}

// passes waits for a whole rehearsal that prints each of the texts.
func (r *run) passes(texts ...string) {
	r.Helper()
	r.passesUnprotected(append(texts, "refused, with nothing touched")...)
}

// passesUnprotected is passes for a platform that has no destroy to refuse.
func (r *run) passesUnprotected(texts ...string) {
	r.Helper()
	if status := r.wait(); status != 0 {
		r.Fatalf("the exit status is %d", status)
	}
	contains(r.T, r.output, "facts agree", "no changes", "nothing is left", "Nothing here has run on AWS")
	contains(r.T, r.output, texts...)
	r.leftNothing()
}

func contains(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
