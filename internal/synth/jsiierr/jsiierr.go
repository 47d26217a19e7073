// Package jsiierr turns the panics by which jsii reports failures into errors.
package jsiierr

import (
	"errors"
	"fmt"
	"os/exec"
	"path"
	"regexp"
	"runtime"
	"strings"
)

// A frame is indented and ends in a position or a bracket, unlike a message such as "at least one is needed".
var javaScriptFrame = regexp.MustCompile(`^\s+at .*(:\d+|\))\s*$`)

// Recover stores a panic in *err, without its stack trace. It must be deferred.
func Recover(err *error) {
	failure := recover()
	if failure == nil {
		return
	}
	if cause, ok := failure.(error); ok && errors.Is(cause, exec.ErrNotFound) {
		*err = errors.New("cdktf needs Node.js, and `node` is not on PATH; install Node.js 22, or use `make synth`, which installs it")
		return
	}
	if cause, ok := failure.(runtime.Error); ok {
		*err = fmt.Errorf("a bug in %s: %w", origin(), cause)
		return
	}
	var lines []string
	for line := range strings.Lines(fmt.Sprint(failure)) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !javaScriptFrame.MatchString(line) {
			lines = append(lines, trimmed)
		}
	}
	*err = errors.New(strings.Join(lines, "\n"))
}

// origin names the code that panicked, which is all that is kept of Go's stack trace.
func origin() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)]) // from Recover's caller
	for {
		frame, more := frames.Next()
		inRuntime := strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/runtime/")
		if !inRuntime || !more {
			return fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
}
