// Package doctor reads what only the machine and the AWS account know about a configuration. It changes nothing.
package doctor

import (
	"errors"
	"fmt"
	"io"

	"github.com/aws/smithy-go"
)

// Status is the outcome of a check.
type Status string

// The outcomes. A check that could not be made is Unknown, never Fine.
const (
	Fine    Status = "ok"
	Doubt   Status = "warning"
	Failed  Status = "error"
	Unknown Status = "skipped"
)

// Report prints each outcome as it comes.
type Report struct {
	Out io.Writer
	// Failures counts the checks that failed.
	Failures int
}

// Say prints an outcome.
func (r *Report) Say(status Status, subject, format string, arguments ...any) {
	if status == Failed {
		r.Failures++
	}
	fmt.Fprintf(r.Out, "%-8s %s: %s\n", status, subject, fmt.Sprintf(format, arguments...))
}

// unread reports whether a call failed, and says so.
func (r *Report) unread(subject, permission string, err error) bool {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		r.Say(Unknown, subject, "AWS answered %s; this check needs %s", refusal.ErrorCode(), permission)
	} else if err != nil {
		r.Say(Unknown, subject, "%v", err)
	}
	return err != nil
}
