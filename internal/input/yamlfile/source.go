package yamlfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// source is a file's text, in which a scalar can be found as it was written. The parser keeps only its value.
type source struct {
	text       []rune
	lineStarts []int
}

func newSource(text string) source {
	s := source{text: []rune(text), lineStarts: []int{0}}
	for i, r := range s.text {
		if r == '\n' {
			s.lineStarts = append(s.lineStarts, i+1)
		}
	}
	return s
}

// written returns a scalar's lines as they stand in the file, without its quotes or header.
func (s source) written(scalar *yaml.Node) []string {
	if scalar.Line < 1 || scalar.Line > len(s.lineStarts) {
		return nil
	}
	rest := pastProperties(s.text[min(s.lineStarts[scalar.Line-1]+scalar.Column-1, len(s.text)):])
	if len(rest) == 0 {
		return nil
	}
	switch rest[0] {
	case '"', '\'':
		rest = inQuotes(rest)
	case '>', '|':
		rest = holding(from(rest, "\n"), scalar.Value)
	default:
		rest = holding(rest, scalar.Value)
	}
	return strings.Split(string(rest), "\n")
}

// pastProperties skips the anchor, the tag and the comments that may precede a scalar.
func pastProperties(text []rune) []rune {
	for len(text) > 0 {
		switch text[0] {
		case ' ', '\t', '\n':
			text = text[1:]
		case '&', '!':
			text = from(text, " \t\n")
		case '#':
			text = from(text, "\n")
		default:
			return text
		}
	}
	return nil
}

// from returns the text from the first of some characters on.
func from(text []rune, characters string) []rune {
	if i := slices.IndexFunc(text, func(r rune) bool { return strings.ContainsRune(characters, r) }); i >= 0 {
		return text[i:]
	}
	return nil
}

func inQuotes(text []rune) []rune {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		if quote == '"' && text[i] == '\\' || quote == '\'' && text[i] == quote && i+1 < len(text) && text[i+1] == quote {
			i++
		} else if text[i] == quote {
			return text[1:i]
		}
	}
	return nil
}

// holding returns the start of a text that has as many characters as the value, white space apart.
func holding(text []rune, value string) []rune {
	isBlank := func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }
	end := 0
	for _, r := range value {
		if !isBlank(r) {
			for end < len(text) && isBlank(text[end]) {
				end++
			}
			end = min(end+1, len(text))
		}
	}
	return text[:end]
}
