package yamlfile

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/fault"
)

// checkFaults compares each fault's line of text, less the file's name, with the start that is wanted.
func checkFaults(t *testing.T, got fault.List, want ...string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d faults, want %d: %v", len(got), len(want), got)
	}
	for i, f := range got {
		if f.File == "" || f.Remedy == "" || !strings.HasPrefix(f.String(), f.File+":"+want[i]) {
			t.Errorf("got  %s\nwant %s:%s...", f, f.File, want[i])
		}
	}
}

func TestFaultsInValues(t *testing.T) {
	for content, want := range map[string]string{
		"groups:\n  a:\n    min: 20GiB":            `3:10: groups.a.min: "20GiB" is not a whole number; write decimal digits only`,
		"groups: {a: {max: 2.5}}":                  `1:19: groups.a.max: "2.5" is not a whole number`,
		"groups: {a: {min: 0x10}}":                 `1:19: groups.a.min: "0x10" is not a whole number`,
		"groups: {a: {min: ''}}":                   `1:19: groups.a.min: is empty, not a whole number`,
		"groups: {a: {min: 99999999999999999999}}": `1:19: groups.a.min: "99999999999999999999" is out of range`,
		"groups: {a: false}":                       `1:13: groups.a: "false" cannot turn this off; remove the key`,
		"groups:\n  - a":                           `2:3: groups: is a list, not a map`,
		"protect: maybe":                           `1:10: protect: "maybe" is not true or false`,
		"name: [a]":                                `1:7: name: is a list, not a single value`,
		"name: {{ name }}":                         `1:8: name: has a list or a map as a key`,
		"name: !Ref Name":                          `1:7: name: "Name" has the tag "!Ref"`,
		"cluster:\n  version:1.36":                 `2:3: cluster: "version:1.36" is not a section`,
		"tags: {team:research}":                    `1:8: tags["team:research"]: "team:research" is read as a key with no value`,
		"network:\n  zones: [a, ~]":                `2:14: network.zones[1]: is empty`,
		"network:\n  zones: {a: b}":                `2:3: network.zones: is a map, not a list`,
		"network:\n  ports: http":                  `2:10: network.ports: "http" is not a whole number`,
		"- name: a":                                `1:1: is not a configuration`,
		"name: a\ntags: {}\nname: b":               `3:1: name: "name" is given twice, on lines 1 and 3`,
		"values:\n  a: 1\n  'a': 2":                `3:3: values.a: "a" is given twice, on lines 2 and 3`,
		"{\"name\": \"a\",\n\t\"name\": \"b\"}":    `2:2: name: "name" is given twice, on lines 1 and 2`,
		"{\"name\": \"é\", \"protect\": 3}":        `1:26: protect: "3" is not true or false`,
		"tags: {<<: a}":                            `1:12: tags["<<"]: merges something that is not a map`,
		"x-a: &a many\ngroups: {a: {min: *a}}":     `2:19: groups.a.min: "many" is not a whole number`,
		"name: a${TfToken[TOKEN.1]}":               `1:7: name: "a${TfToken[TOKEN.1]}" holds {TfToken[`,
		"values: {a: [\"\\x7BTfToken[\"]}":         `1:14: values.a[0]: "{TfToken[" holds {TfToken[`,
		"tags: {'&{TfToken[': a}":                  `1:8: tags["&{TfToken["]: "&{TfToken[" holds {TfToken[`,

		"cluster:\n  vresion: 1":      `2:3: cluster.vresion: "vresion" is not a known key; did you mean "version"?`,
		"version: 1":                  `1:1: version: "version" is not a known key; move it under cluster or under extras.<name>,`,
		"cluster:\n  protect: false":  `2:3: cluster.protect: "protect" is not a known key; move it to the top level`,
		"groups: {a: {colour: red}}":  `1:14: groups.a.colour: "colour" is not a known key; remove it, or use one of max, min, spot`,
		"cluster: {x-a: 1}":           `1:11: cluster.x-a: "x-a" is not a known key`,
		"'-': a":                      `1:1: -: "-" is not a known key`,
		"tags:\n\u00A0\u00A0team: ml": `2:1: ["\u00a0\u00a0team"]: "\u00a0\u00a0team" has a no-break space`,
	} {
		t.Run(content, func(t *testing.T) {
			_, doc, faults := read[platform](file, []byte(content))
			if doc == nil {
				t.Error("there is no document")
			}
			checkFaults(t, faults, want)
		})
	}
}

// laughs returns anchors that each repeat the one before ten times.
func laughs(seed string, levels int) string {
	text := "x-0: &a0 " + seed + "\n"
	for i := range levels {
		text += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	return text
}

func TestFilesThatAreRefused(t *testing.T) {
	const above = "name: a\ncluster:\n  version: 1\n"
	for name, c := range map[string]struct{ content, want string }{
		"empty":             {"", "1:1: the file is empty"},
		"only comments":     {"# a\n---\n", "1:1: the file is empty"},
		"two documents":     {above + "---\nname: b", "5:1: a second document starts here"},
		"tab":               {above + "tags:\n\ta: b\n", "5:1: this line is indented with a tab"},
		"tab after a value": {above + "\ta: b\nc: d\n", "4:1: this line is indented with a tab"},
		"no-break space":    {"name:\u00A0a\ntags: {}\n", "1:6: a no-break space follows this colon"},
		"no-break indent":   {above + "\u00A0 a\nb: c\n", "4:1: this line is indented with no-break spaces"},
		"code fence":        {"```yaml\n" + above + "```\n", "1:1: this is a Markdown code fence"},
		"too far in":        {above + "   a: b\nc: d\n", "4:4: a key cannot start here"},
		"too far out":       {above + "  a: b\n c: d\ne: f\n", "5:2: this line does not fit"},
		"no colon":          {above + "protect\n\ntags: {}\n", "4:1: this line is not a `key: value` pair"},
		"colon in a value":  {"name: a: b\ntags: {}\n", "1:1: a key cannot start here"},
		"open bracket":      {above + "  a: [b, c\n  d: e\nf: g\n", "4:3: a list in [ ] lacks"},
		"open quote":        {above + "  a: \"b\n  c: d\n", "4:3: a quote is never closed"},
		"backslash":         {above + `  a: "C:\charts"`, "4:3: a backslash"},
		"unknown anchor":    {above + "tags: *tags\nc: d\n", "4:1: an alias names no anchor"},
		"JSON with no comma": {
			"{\n\t\"name\": \"a\",\n\t\"tags\": {}\n\t\"protect\": true\n}\n", "3:2: a map in { } lacks a comma",
		},
		"Latin-1":           {above + "# caf\xe9\n", "4:6: the text is not valid UTF-8"},
		"half a UTF-16":     {inUTF16(byteOrderMark+"a: b\nc", binary.LittleEndian) + "\x00\xd8", "2:2: the text is not valid UTF-8 or UTF-16"},
		"UTF-16, no mark":   {inUTF16(above, binary.BigEndian), "1:1: the text has a zero byte"},
		"UTF-32":            {"\xff\xfe\x00\x00a\x00\x00\x00", "1:1: the text has a zero byte, as UTF-32 has"},
		"control character": {above + "a: é\x1b", "4:5: the invisible character U+001B"},
		"alias cycle":       {"values: &a {b: *a}", "1:16: an alias is used inside its own anchor"},
		"merge cycle":       {"values: &a {<<: *a}", "1:17: an alias is used inside its own anchor"},
		"many values":       {laughs("a", 30), "6:39: the file expands to more than"},
		"much text":         {laughs(strings.Repeat("a", 100_000), 3), "3:23: the file expands to more than"},
		"deep":              {"values: " + strings.Repeat("[", 500) + strings.Repeat("]", 500), "1:109: values are nested too deeply"},
		"deep JSON":         {strings.Repeat("[", 500) + strings.Repeat("]", 500), "1:102: values are nested too deeply"},
		"bottomless":        {strings.Repeat("[", maxFileBytes), "1:1: values are nested too deeply"},
	} {
		t.Run(name, func(t *testing.T) {
			_, doc, faults := read[platform](file, []byte(c.content))
			if doc != nil {
				t.Error("there is a document")
			}
			checkFaults(t, faults, c.want)
		})
	}
}

func TestReadingFromDisk(t *testing.T) {
	dir := t.TempDir()
	write := func(name string, size int) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("name: a\n#"+strings.Repeat("a", size-9)), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	if got, _, faults := Read[platform](write("full.yaml", maxFileBytes)); got.Name != "a" || len(faults) > 0 {
		t.Errorf("a file of exactly 1 MiB gave the name %q and the faults %v", got.Name, faults)
	}
	for path, want := range map[string]string{
		write("large.yaml", maxFileBytes+1): " the file is larger than 1 MiB",
		filepath.Join(dir, "missing.yaml"):  " the file does not exist",
		dir:                                 " this is a directory",
	} {
		_, doc, faults := Read[platform](path)
		if doc != nil {
			t.Errorf("%s gave a document", path)
		}
		checkFaults(t, doc.Locate(faults), want)
	}
}

func TestFaultsAreLimited(t *testing.T) {
	_, _, faults := read[platform](file, []byte("network: {ports: ["+strings.Repeat("a,", 5000)+"]}"))
	if len(faults) != maxFaults+1 || !strings.Contains(faults[maxFaults].Problem, "more than") {
		t.Errorf("got %d faults; want %d and a note", len(faults), maxFaults)
	}
}
