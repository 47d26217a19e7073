// Package textfile turns the bytes of a file that a user saved into text.
package textfile

import (
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Remedy answers every error of Decode.
const Remedy = "save the file as UTF-8"

// Decode reads UTF-8, or UTF-16 that has a byte order mark, and drops the mark.
// With an error it returns the text that precedes the fault.
func Decode(content []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	if before, _, found := strings.Cut(text, "\x00"); found {
		return before, errors.New("the text has a zero byte, as UTF-32 has, or UTF-16 with no byte order mark")
	}
	// The decoder puts U+FFFD for what it cannot read. In valid UTF-8 that character is the user's own.
	if i := strings.IndexRune(text, utf8.RuneError); i >= 0 && !utf8.Valid(content) {
		return text[:i], errors.New("the text is not valid UTF-8 or UTF-16")
	}
	return text, err
}
