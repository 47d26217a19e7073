package yamlfile

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/fault"
)

// Word processors, chats and web pages put these in place of quotes, dashes and spaces. YAML and shells take them for letters.
const (
	curlyQuotes = `“”„‘’‚«»`
	longDashes  = `–—−`
	// The joiners U+200C and U+200D are left out, since emoji and some scripts need them.
	invisible = `\x{A0}\x{AD}\x{2000}-\x{200B}\x{200E}\x{200F}\x{202A}-\x{202F}\x{205F}\x{2060}\x{3000}\x{FEFF}`

	keepIt = "; to keep it, put the whole text in straight quotes"
)

var (
	curlyQuoted = regexp.MustCompile(`^[` + curlyQuotes + `](.*[` + curlyQuotes + `"']|[^` + curlyQuotes + `]*)$`)
	dashedFlag  = regexp.MustCompile(`^[` + longDashes + `]-?[A-Za-z\d]`)

	anyInvisible = regexp.MustCompile(`([` + invisible + `])`)
	// strayInvisible stands where YAML needs a real space, or where no text has one.
	strayInvisible  = regexp.MustCompile(`(?:^-?|:)([` + invisible + `])|([` + invisible + `])(?:$|#)`)
	invisibleAtEdge = regexp.MustCompile(`^([` + invisible + `])|([` + invisible + `])$`)

	// notCode is what a script may hold any character in: an escape, a string or a comment.
	notCode      = regexp.MustCompile(`(?m)\\.|"(?:[^"\\]|\\(?s:.))*"|'[^']*'|(?:^|[ \t])#.*`)
	strayInLines = regexp.MustCompile(`([` + invisible + `])|(?:^|[\s=(])(?:([“”„‘’])|([` + longDashes + `])-?\w)`)
)

// found names the character that a pattern's group has caught, or returns "".
func found(pattern *regexp.Regexp, text string) string {
	groups := pattern.FindStringSubmatch(text)
	if groups == nil {
		return ""
	}
	switch r, _ := utf8.DecodeRuneInString(strings.Join(groups[1:], "")); {
	case strings.ContainsRune(curlyQuotes, r):
		return "the curly quote " + string(r)
	case strings.ContainsRune(longDashes, r):
		return "the long dash " + string(r)
	case r == '\u00A0' || r == '\u2007' || r == '\u202F':
		return fmt.Sprintf("a no-break space (%U)", r)
	default:
		return fmt.Sprintf("the invisible character %U", r)
	}
}

// slipIn describes what is surely a slip in an unquoted key or value.
func slipIn(text string, stray *regexp.Regexp) (problem, remedy string) {
	switch character := found(stray, text); {
	case character != "":
		return "has " + character + ", which YAML does not take for a space", "remove it, or type an ordinary space" + keepIt
	case curlyQuoted.MatchString(text):
		return "is in curly quotes, which YAML keeps as part of the text", `type straight quotes (") in their place`
	case dashedFlag.MatchString(text):
		return "starts with a long dash", "type - or -- in its place" + keepIt
	}
	return "", ""
}

// checkTypography refuses what is surely a slip, and warns of what may be one.
func (r *reader) checkTypography(n *node, scalar *yaml.Node, path fault.Path) {
	if n.faulty || len(n.text) == utf8.RuneCountInString(n.text) {
		return
	}
	const retype = "type a plain quote, dash or space in its place"
	shown := n.text
	if secretKey.MatchString(keyOf(path)) {
		shown = ""
	}
	switch problem, remedy := slipIn(n.text, strayInvisible); {
	case scalar.Style == 0 && problem != "":
		n.faulty = true
		r.report(n.at, path, shown, problem, remedy)
	case isScript(n.text, path):
		character := found(strayInLines, notCode.ReplaceAllString(n.text, " "))
		// A here-document, or a file of another kind, may hold prose; and double quotes are the way to keep any character.
		surely := strings.HasPrefix(n.text, "#!") && !strings.Contains(n.text, "<<") && scalar.Style&yaml.DoubleQuotedStyle == 0
		if problem := "has " + character + " outside any string or comment"; character != "" && surely {
			n.faulty = true
			r.report(n.at, path, "", problem, retype)
		} else if character != "" {
			r.warn(n.at, path, "", problem, retype)
		}
	case scalar.Style == 0:
		if character := found(anyInvisible, n.text); character != "" {
			r.warn(n.at, path, shown, "has "+character, "remove it"+keepIt)
		}
	default:
		for _, line := range r.source.written(scalar) {
			if character := found(invisibleAtEdge, strings.Trim(line, " \t")); character != "" {
				r.warn(n.at, path, "", "has "+character+" at the start or end of a line", `remove it; to keep it, write it as an escape between double quotes`)
				return
			}
		}
	}
}

// checkKeyTypography reports whether a key is free of slips.
func (r *reader) checkKeyTypography(n *node, k key, path fault.Path) bool {
	problem, remedy := slipIn(k.name, anyInvisible)
	if problem == "" || !k.plain || r.verbatim {
		return true
	}
	r.report(k.at, path, k.name, problem, remedy)
	n.misspelt = append(n.misspelt, strings.Trim(anyInvisible.ReplaceAllString(k.name, ""), curlyQuotes+" "))
	return false
}
