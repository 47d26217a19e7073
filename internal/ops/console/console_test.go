package console_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/drydock/drydock/internal/ops/console"
	"github.com/drydock/drydock/internal/ops/deploy"
)

// script is an engine that makes one resource, and another once its folder has the file "go-on".
const script = `event() { printf '{"type": "%s", "@message": "%s: %s", "hook": {"resource": {"addr": "%s"}, "action": "create"}}\n' "$1" "$2" "$3" "$2"; }
trap 'sleep 0.2; touch saved; exit 1' INT
event apply_start aws_vpc.first Creating...
event apply_complete aws_vpc.first 'Creation complete'
event apply_start aws_subnet.with_a_name_that_is_much_too_long_for_a_narrow_terminal Creating...
until [ -e go-on ]; do sleep 0.02; done
event apply_complete aws_subnet.with_a_name_that_is_much_too_long_for_a_narrow_terminal 'Creation complete'
echo '{"type": "change_summary", "@message": "Apply complete!", "changes": {"add": 2}}'
echo '{"type": "outputs", "outputs": {"vpc_id": {"value": "vpc-1"}, "password": {"sensitive": true}}}'
`

// stack is an apply under way.
type stack struct {
	dir   string
	ended chan error
}

func begin(ctx context.Context, t *testing.T, c *console.Console, name string) stack {
	s := stack{t.TempDir(), make(chan error)}
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = s.dir
	go func() { s.ended <- c.Run(ctx, deploy.Step{Verb: "deploy", Stack: name}, cmd) }()
	return s
}

func (s stack) finish(t *testing.T) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, "go-on"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := <-s.ended; err != nil {
		t.Fatal(err)
	}
}

// screen collects what is written, and knows the one code that the console uses.
type screen struct {
	mu      sync.Mutex
	written string
}

func (s *screen) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written += string(text)
	return len(text), nil
}

var eraseLines = regexp.MustCompile(`\x1b\[(\d+)A\r\x1b\[J`)

// String is what a person would see now.
func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	text := strings.ReplaceAll(s.written, "\r\n", "\n")
	for at := eraseLines.FindStringSubmatchIndex(text); at != nil; at = eraseLines.FindStringSubmatchIndex(text) {
		count, _ := strconv.Atoi(text[at[2]:at[3]])
		lines := strings.SplitAfter(text[:at[0]], "\n")
		text = strings.Join(lines[:len(lines)-1-count], "") + text[at[1]:]
	}
	return text
}

func (s *screen) await(t *testing.T, pattern string) {
	t.Helper()
	for range 3000 {
		if regexp.MustCompile(pattern).MatchString(s.String()) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("the screen does not show %s:\n%s", pattern, s)
}

func TestATerminalShowsEachStackAndAsksBetweenThem(t *testing.T) {
	t.Setenv("TERM", "xterm")
	person, terminal, err := pty.Open()
	if err == nil {
		err = pty.Setsize(person, &pty.Winsize{Rows: 24, Cols: 70})
	}
	if err != nil {
		t.Fatal(err)
	}
	defer person.Close()
	defer terminal.Close()
	seen, c := &screen{}, console.New(terminal, terminal)
	go func() { _, _ = io.Copy(seen, person) }() // until it is closed

	cluster := begin(t.Context(), t, c, "cluster")
	seen.await(t, `deploy  cluster`)
	lustre := begin(t.Context(), t, c, "lustre")
	const row = ` +\d+s  1 done, 1 in flight: aws_subnet.with_a_name\n`
	seen.await(t, `^==> deploy cluster\n==> deploy lustre\ndeploy  cluster`+strings.Replace(row, "with_a_name", `\w{1,20}`, 1)+`deploy  lustre +[1-9]\d*s`)

	answer := make(chan error)
	go func() { answer <- c.Ask(t.Context(), deploy.Step{Verb: "deploy", Stack: "efs"}, "efs: 1 to create\n") }()
	const question = `==> deploy lustre\nefs: 1 to create\nType yes to deploy stack efs: `
	seen.await(t, question+`$`)
	lustre.finish(t)
	seen.await(t, question+`$`)
	if _, err := person.WriteString("yes\n"); err != nil || <-answer != nil {
		t.Fatalf("yes was not taken: %v", err)
	}
	cluster.finish(t)
	seen.await(t, question+`yes\nlustre: vpc_id = vpc-1\n==> deploy lustre took \d+s: 2 added, 0 changed, 0 destroyed\n`+
		`cluster: vpc_id = vpc-1\n==> deploy cluster took \d+s: 2 added, 0 changed, 0 destroyed\n$`)
}

func TestAPipeGetsPlainLines(t *testing.T) {
	var out strings.Builder
	c := console.New(strings.NewReader("y\n"), &out)
	begin(t.Context(), t, c, "network").finish(t)
	if text := out.String(); !strings.Contains(text, "\nnetwork: aws_vpc.first: Creation complete\n") || strings.ContainsAny(text, "\x1b\r") {
		t.Errorf("got %q", text)
	}
	for range 2 { // a y, then the end of the input
		if err := c.Ask(t.Context(), deploy.Step{Verb: "destroy", Stack: "network"}, ""); err == nil {
			t.Error("what is not yes was taken for it")
		}
	}
}

func TestAnInterruptWaitsForTheEngine(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	seen := &screen{}
	s := begin(ctx, t, console.New(nil, seen), "network")
	seen.await(t, "aws_subnet")
	interrupt()
	if err := <-s.ended; err == nil {
		t.Error("an interrupted apply ended well")
	}
	if _, err := os.Stat(filepath.Join(s.dir, "saved")); err != nil {
		t.Errorf("it did not wait for the state: %v", err)
	}
}
