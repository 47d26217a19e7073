// Package tftext keeps users' text from being read as a Terraform template.
package tftext

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	stringToken = regexp.MustCompile(`\$\{TfToken\[[a-zA-Z0-9:._-]+\]\}`)
	// A sigil is live before a brace, and at the end of a literal, where a token may follow.
	// Terraform also drops a leading byte order mark, and stops evaluating at a lone carriage return.
	unsafeRun = regexp.MustCompile(`[$%]+(\{|\z)|[$%\r]*\r|\A\x{FEFF}`)
	quotedRun = regexp.MustCompile(`\$\{"([$%]|\\r|\\ufeff)+"\}`)
)

// IsToken reports whether text holds a cdktf token, whose value is known only
// to Terraform. Unlike cdktf.Token_IsUnresolved it does not start Node.
func IsToken(text string) bool { return strings.Contains(text, "{TfToken[") }

// IsOneToken reports whether text is a token and nothing else.
func IsOneToken(text string) bool { return text != "" && stringToken.FindString(text) == text }

// Escape returns a template that evaluates to text, with any tokens still live.
//
// It writes `${"$"}{` where Terraform's own escape would be `$${`, because
// cdktf strips the braces of every token that follows an unclosed `${`.
func Escape(text string) string {
	var template strings.Builder
	start := 0
	for _, token := range stringToken.FindAllStringIndex(text, -1) {
		template.WriteString(escapeLiteral(text[start:token[0]]))
		template.WriteString(text[token[0]:token[1]])
		start = token[1]
	}
	template.WriteString(escapeLiteral(text[start:]))
	return template.String()
}

func escapeLiteral(literal string) string {
	return unsafeRun.ReplaceAllStringFunc(literal, func(match string) string {
		run := strings.TrimSuffix(match, "{")
		return "${" + strconv.QuoteToASCII(run) + "}" + match[len(run):]
	})
}

// Unescape undoes Escape, for showing a template to people.
func Unescape(template string) string {
	return quotedRun.ReplaceAllStringFunc(template, func(match string) string {
		run, _ := strconv.Unquote(match[len("${") : len(match)-len("}")]) // the pattern admits only what unquotes
		return run
	})
}

// Ptr escapes text for a binding's field; empty text leaves the field unset.
func Ptr(text string) *string {
	if text == "" {
		return nil
	}
	return new(Escape(text))
}

// List escapes a list for a binding's field; an empty list leaves it unset.
func List(texts []string) *[]*string {
	if len(texts) == 0 {
		return nil
	}
	list := make([]*string, len(texts))
	for i, text := range texts {
		list[i] = new(Escape(text))
	}
	return &list
}

// Map merges and escapes keys and values for a binding's field; later maps win,
// and an empty result leaves the field unset.
func Map(layers ...map[string]string) *map[string]*string {
	merged := map[string]*string{}
	for _, layer := range layers {
		for key, value := range layer {
			merged[Escape(key)] = new(Escape(value))
		}
	}
	if len(merged) == 0 {
		return nil
	}
	return &merged
}
