package yamlfile

import (
	"regexp"
	"sort"
	"strings"
)

const (
	// Text that is copied from a web page or a chat often has this in place of a space.
	noBreakSpace = "\u00A0"

	useSpaces        = "replace no-break spaces with ordinary ones"
	checkIndentation = "line it up with its neighbours, and check the quotes on it and above it"
	quoteSpecial     = "put the value in quotes if it starts with a sign such as * & ! | > % @ or `"
)

// explanations turn the parser's messages into the user's terms. The first match is used.
var explanations = []struct{ message, problem, remedy string }{
	{"mapping values are not allowed", "a key cannot start here", "check the indentation and the `: ` of this line and the one above, and quote a value that holds `: `"},
	{"could not find expected ':'", "this line is not a `key: value` pair", "put a colon and a space after the key, or start a comment with #"},
	{"did not find expected key", "this line does not fit the lines above it", checkIndentation},
	{"did not find expected '-'", "this line does not fit the list above it", checkIndentation},
	{"block sequence entries are not allowed", "a list cannot start here", "start each `- item` on a line of its own, or quote the value"},
	{"expected ',' or ']'", "a list in [ ] lacks a comma or its closing bracket", "add it, and quote items that hold any of : , [ ] { }"},
	{"expected ',' or '}'", "a map in { } lacks a comma or its closing brace", "add it, and quote values that hold any of : , [ ] { }"},
	{"did not find expected node content", "a value is missing", "check the commas and close each [ and {, or quote the value"},
	{"unexpected end of stream", "a quote is never closed", "add the closing quote"},
	{"unknown escape character", "a backslash between double quotes starts no known escape", `write \\ for a backslash, or use single quotes`},
	{"expected hexdecimal number", "a backslash between double quotes starts no known escape", `write \\ for a backslash, or use single quotes`},
	{"unknown anchor", "an alias names no anchor above it", "define the &anchor before its *alias, or quote a value that starts with *"},
	{"cannot start any token", "a value starts with a character that YAML reserves", quoteSpecial},
	{"expected alphabetic or numeric", "an anchor or alias has no name", quoteSpecial},
	{"expected comment or line break", "text follows a | or > on its line", "move the text to the next line, or quote the value"},
	{"exceeded max depth", tooDeep, flatten},
}

var (
	errorPrefix  = regexp.MustCompile(`^yaml: (line \d+: )?`)
	crampedReset = regexp.MustCompile(resetTag + `[,}]`)
	curlyClosed  = regexp.MustCompile(`[ \[{](?:"[^"]*[“”]|'[^']*[‘’])[\s,\]}]*$`)
)

// explainSyntax describes the error that parsing text gave.
func explainSyntax(text string, err error) *refusal {
	lines := strings.SplitAfter(text, "\n")
	number := firstFailingLine(lines, err)
	line := lines[number-1]
	indentation := line[:len(line)-len(strings.TrimLeft(line, " \t"+noBreakSpace))]
	at := position{line: number, column: 1}.after(indentation)

	// A line with no real space after its colon is taken as text, and it is the next that fails.
	for n := max(number-1, 1); n <= number; n++ {
		if before, _, found := strings.Cut(lines[n-1], ":"+noBreakSpace); found && !strings.Contains(before, "#") {
			return &refusal{position{line: n, column: 1}.after(before + ":"), "a no-break space follows this colon", useSpaces}
		}
	}
	// Between brackets, where a comma is missed, tabs are allowed.
	if i := strings.IndexByte(indentation, '\t'); i >= 0 && !strings.Contains(err.Error(), "','") {
		return &refusal{position{line: number, column: 1}.after(indentation[:i]), "this line is indented with a tab", "indent with spaces"}
	}
	if strings.Contains(indentation, noBreakSpace) {
		return &refusal{position{line: number, column: 1}, "this line is indented with no-break spaces", useSpaces}
	}
	if closed := curlyClosed.FindStringIndex(line); closed != nil {
		return &refusal{position{line: number, column: 1}.after(line[:closed[0]]), "a straight quote is closed by a curly one", "type a straight quote in its place"}
	}
	if cramped := crampedReset.FindStringIndex(line); cramped != nil {
		return &refusal{position{line: number, column: 1}.after(line[:cramped[0]]), resetTag + " runs into the next sign", "put a space after it"}
	}
	if strings.HasPrefix(line[len(indentation):], "```") {
		return &refusal{at, "this is a Markdown code fence", "remove the lines that start with ```"}
	}

	message := errorPrefix.ReplaceAllString(err.Error(), "")
	for _, e := range explanations {
		if strings.Contains(message, e.message) {
			return &refusal{at, e.problem, e.remedy}
		}
	}
	return &refusal{at, "this is not valid YAML (" + message + ")", "check the indentation, quotes and brackets here"}
}

// firstFailingLine finds the shortest run of lines that fails as the whole text
// did. The parser's own number is often that of the enclosing block, less one.
func firstFailingLine(lines []string, failure error) int {
	// The whole text is known to fail, so the last line is not tried.
	return 1 + sort.Search(len(lines)-1, func(i int) bool {
		_, err := documents(strings.Join(lines[:i+1], ""))
		return err != nil && err.Error() == failure.Error()
	})
}
