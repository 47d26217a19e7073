// Package limitation tells what the emulator lacks from what is wrong with the code that it is given.
package limitation

import (
	"fmt"
	"regexp"
)

// Code is the error code of an AWS call that the emulator cannot answer.
const Code = "RehearsalLimitation"

// Error is something that the emulator cannot do. It says nothing of the user's code.
type Error struct {
	What string
}

// New describes a limitation.
func New(format string, args ...any) *Error { return &Error{fmt.Sprintf(format, args...)} }

// Error starts with Code, so that Find still knows it after a provider and the engine have passed it on as text.
func (e *Error) Error() string { return Code + ": " + e.What }

var inText = regexp.MustCompile(`(?:` + Code + `: )+([^\n]*)`)

// Find returns the limitation that a diagnostic, or the text of any error, tells of.
func Find(text string) (*Error, bool) {
	match := inText.FindStringSubmatch(text)
	if match == nil {
		return nil, false
	}
	return &Error{match[1]}, true
}
