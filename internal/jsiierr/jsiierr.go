// Package jsiierr turns the panics by which jsii reports failures into errors.
package jsiierr

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Recover, when deferred, stores a panic in *err without its JavaScript stack trace.
func Recover(err *error) {
	failure := recover()
	if failure == nil {
		return
	}
	if cause, ok := failure.(error); ok && errors.Is(cause, exec.ErrNotFound) {
		*err = errors.New("cdktf needs Node.js, and `node` is not on PATH; install Node.js 22, or use `make synth`, which installs it")
		return
	}
	var lines []string
	for line := range strings.Lines(fmt.Sprint(failure)) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !strings.HasPrefix(trimmed, "at ") {
			lines = append(lines, trimmed)
		}
	}
	*err = errors.New(strings.Join(lines, "\n"))
}
