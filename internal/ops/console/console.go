// Package console shows the stacks that are being applied: as a table that updates on a terminal, and as plain lines elsewhere.
package console

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/terraform/engine"
)

// Console is an io.Writer too, for whole lines that are to stay.
type Console struct {
	answers *bufio.Reader
	out     io.Writer
	// width gives the terminal's columns. It is nil for a pipe.
	width func() int

	mu   sync.Mutex
	rows []*row
	// drawn is the table as it stands below the last line.
	drawn []string
	// held keeps lines back while a question waits for its answer. It is nil otherwise.
	held *strings.Builder
}

type row struct {
	step     deploy.Step
	began    time.Time
	progress string
}

// New returns a console that reads answers from in.
func New(in io.Reader, out io.Writer) *Console {
	c := &Console{answers: bufio.NewReader(in), out: out}
	if file, isFile := out.(*os.File); isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		c.width = func() int {
			if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
				return columns
			}
			return 80
		}
	}
	return c
}

func (c *Console) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.show(string(text))
	return len(text), nil
}

// show prints lines above the table, and draws that anew if anything has changed.
func (c *Console) show(lines string) {
	if c.held != nil {
		c.held.WriteString(lines)
		return
	}
	table := c.table()
	if lines == "" && slices.Equal(table, c.drawn) {
		return
	}
	fmt.Fprint(c.out, c.erase()+lines+strings.Join(table, ""))
	c.drawn = table
}

// erase returns the codes that move up over the table, and clear from there.
func (c *Console) erase() string {
	if len(c.drawn) == 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%dA\r\x1b[J", len(c.drawn))
}

func (c *Console) table() (lines []string) {
	if c.width == nil {
		return nil
	}
	for _, r := range c.rows {
		line := []rune(fmt.Sprintf("%-7s %-9s %6s  %s", r.step.Verb, r.step.Stack, time.Since(r.began).Truncate(time.Second), r.progress))
		lines = append(lines, string(line[:min(len(line), c.width()-1)])+"\n") // one that wrapped would not be erased
	}
	return lines
}

// Run is the deploy.Runner for a real platform.
func (c *Console) Run(ctx context.Context, step deploy.Step, cmd *exec.Cmd) error {
	own := &row{step: step, began: time.Now(), progress: "starting"}
	c.mu.Lock()
	c.rows = append(c.rows, own)
	c.show(fmt.Sprintf("==> %s %s\n", step.Verb, step.Stack))
	c.mu.Unlock()
	defer context.AfterFunc(ctx, func() { fmt.Fprintf(c, "%s: Waiting for the engine to stop and save its state\n", step.Stack) })()

	progress, err := engine.Follow(ctx, cmd, engine.Detached, func(progress *engine.Progress, events []engine.Event) {
		c.mu.Lock()
		defer c.mu.Unlock()
		own.progress = progress.String()
		c.show(c.linesOf(step.Stack, events))
	})

	c.mu.Lock()
	defer c.mu.Unlock()
	c.rows = slices.DeleteFunc(c.rows, func(r *row) bool { return r == own })
	took := time.Since(own.began).Round(time.Second)
	if err != nil {
		c.show(fmt.Sprintf("==> %s %s stopped after %s\n", step.Verb, step.Stack, took))
		return fmt.Errorf("the %s of stack %s failed:\n%w", step.Verb, step.Stack, err)
	}
	c.show(fmt.Sprintf("==> %s %s took %s: %s\n", step.Verb, step.Stack, took, progress.Summary))
	return nil
}

func (c *Console) linesOf(stack string, events []engine.Event) string {
	var text strings.Builder
	for _, event := range events {
		if c.width != nil && event.Routine() {
			continue
		}
		for _, line := range event.Lines() {
			fmt.Fprintf(&text, "%s: %s\n", stack, line)
		}
	}
	return text.String()
}

// Ask is the deploy.Approver for a person. What other stacks say meanwhile is shown after the answer.
func (c *Console) Ask(ctx context.Context, step deploy.Step, plan string) error {
	c.mu.Lock()
	fmt.Fprintf(c.out, "%s%sType yes to %s stack %s: ", c.erase(), plan, step.Verb, step.Stack)
	c.drawn, c.held = nil, &strings.Builder{}
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		held := c.held.String()
		c.held = nil
		c.show(held)
	}()

	typed := make(chan string, 1)
	go func() {
		line, _ := c.answers.ReadString('\n') // the end of the input is a no
		typed <- strings.TrimSpace(line)
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(c.out)
		return ctx.Err()
	case answer := <-typed:
		if !strings.EqualFold(answer, "yes") {
			return fmt.Errorf("the plan of stack %s was not approved, so the %s stops here; run it again to go on", step.Stack, step.Verb)
		}
		return nil
	}
}
