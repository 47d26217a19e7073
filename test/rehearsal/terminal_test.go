//go:build rehearsal

package rehearsal_test

import (
	"bufio"
	"bytes"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

// typeIn runs a command as a person at a terminal would: it approves each plan, and presses Ctrl-C once it is told to.
func typeIn(t *testing.T, cmd *exec.Cmd) (string, error) {
	t.Helper()
	keyboard, terminal, err := pty.Open()
	must(t, err)
	defer keyboard.Close()
	defer terminal.Close()
	const moreThanThereAreStacks = 20
	answered(io.WriteString(keyboard, strings.Repeat("yes\n", moreThanThereAreStacks)))

	printed, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stdin, cmd.Stderr, cmd.SysProcAttr = terminal, cmd.Stdout, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, cmd.Start())
	var output bytes.Buffer
	interrupted := false
	for lines := bufio.NewReader(printed); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		if output.WriteString(line); strings.HasPrefix(line, "Press Ctrl-C") {
			interrupted = true
			answered(io.WriteString(keyboard, "\x03"))
		}
	}
	// make and the shell die of the signal, whatever drydock does.
	if err = cmd.Wait(); interrupted && cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGINT {
		err = nil
	}
	return output.String(), err
}
