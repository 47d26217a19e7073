package yamlfile

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/fault"
)

var (
	// linesKey names a script, or a file that is read by lines.
	linesKey = regexp.MustCompile(`(?i:(script|snippet|user_?data|command|cmd|entrypoint|crontab|corefile)s?$|^(args|run)$)` +
		`|\.(sh|bash|py|rb|lua|conf|cfg|cnf|ini|toml|ya?ml|properties|env|pem|crt|csv|hcl)$`)
	opensScript = regexp.MustCompile(`^\s*(#!|set -|export \w+=|(echo|cd|mkdir|chmod|chown) |sleep \d)`)
	// command leaves out the programs whose names could open a line of prose.
	command = regexp.MustCompile(`^((sudo|echo|printf|export|exec|cd|cp|mv|rm|ln|ls|cat|mkdir|chmod|chown|curl|wget|tar|sed|awk|grep|sleep|bash|sh|` +
		`apt|apt-get|apk|yum|dnf|pip3?|python3?|npm|git|aws|kubectl|helm|systemctl|sysctl) |set [-+]|(if|while|until) [\[!]|for \w+ in |\.?/\w|\w+=|(fi|done|esac)$)`)

	// A line that ends or starts so is part of one long command, which may be folded.
	leadsOn   = regexp.MustCompile(`([;&|,({\[]|\b(do|then|else))$`)
	carriesOn = regexp.MustCompile(`^(--?\w|[&|<>)}\]])`)

	// needsItsEnd is a comment, a line with a backslash, a section's header or a PEM boundary.
	needsItsEnd = regexp.MustCompile(`^(#|// |-- |-----(BEGIN|END) |\[[\w. "-]+\]$)|\\$`)
	// Two lines of one of these shapes are two records.
	records = []*regexp.Regexp{
		regexp.MustCompile(`^\w[\w.-]* ?=`),
		regexp.MustCompile(`^\w[\w./-]*:( |$)`),
		regexp.MustCompile(`^- `),
		regexp.MustCompile(`^(ssh|ecdsa)-[\w-]+ `),
		regexp.MustCompile(`^\d+\.\d+\.\d+\.\d+\s+\w`),
		regexp.MustCompile(`^([\d*][\d*/,-]* +){5}`),
	}
)

// checkFolding refuses text whose line ends matter, if YAML has turned them into spaces.
func (r *reader) checkFolding(n *node, scalar *yaml.Node, path fault.Path) {
	if scalar.Style&yaml.LiteralStyle != 0 || !strings.Contains(n.text, " ") {
		return
	}
	lines := r.source.written(scalar)
	if scalar.Style&yaml.DoubleQuotedStyle != 0 && spellsLineEnds(lines) {
		return
	}
	script := isScript(n.text, path)
	for _, pair := range joinedLines(lines, scalar.Style) {
		if staysApart(pair[0], pair[1], script) {
			n.faulty = true
			r.report(n.at, path, "", "is written so that YAML joins its lines into one, which breaks a script or a file",
				"start it with | and indent its lines below, with no quotes; if it is meant as one line, write it on one")
			return
		}
	}
}

// spellsLineEnds finds the form in which programs write a long text: wrapped anywhere, with \n for each real line end.
func spellsLineEnds(lines []string) bool {
	first := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `\n`) })
	return first == 0 || first > 0 && !strings.HasPrefix(lines[0], "#")
}

func isScript(text string, path fault.Path) bool {
	return opensScript.MatchString(text) || linesKey.MatchString(keyOf(path))
}

// joinedLines returns the neighbours between which YAML puts a space in place of the line end.
func joinedLines(lines []string, style yaml.Style) (pairs [][2]string) {
	margin, previous := -1, ""
	for _, written := range lines {
		line := strings.Trim(written, " \t")
		if indentation := len(written) - len(strings.TrimLeft(written, " \t")); style&yaml.FoldedStyle != 0 && line != "" {
			if margin < 0 {
				margin = indentation
			}
			if indentation > margin {
				line = "" // it keeps the line ends around it
			}
		}
		escaped := style&yaml.DoubleQuotedStyle != 0 && strings.HasSuffix(previous, `\`) && !strings.HasSuffix(previous, `\\`)
		if previous != "" && line != "" && !escaped {
			pairs = append(pairs, [2]string{previous, line})
		}
		previous = line
	}
	return pairs
}

// staysApart reports whether two lines mean something else once they are one.
func staysApart(first, second string, script bool) bool {
	switch {
	case needsItsEnd.MatchString(first), script && strings.Contains(first, " # "):
		return true
	case leadsOn.MatchString(first) || carriesOn.MatchString(second):
		return false
	case carriesOn.MatchString(first): // more arguments may follow
		return command.MatchString(second)
	}
	return script || command.MatchString(first) && command.MatchString(second) ||
		slices.ContainsFunc(records, func(shape *regexp.Regexp) bool { return shape.MatchString(first) && shape.MatchString(second) })
}
