package textfile

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct{ content, text, problem string }{
		"empty":                 {"", "", ""},
		"one byte":              {"a", "a", ""},
		"UTF-8":                 {"é\r\n\uFFFD", "é\r\n\uFFFD", ""},
		"UTF-8 with a mark":     {"\uFEFFé", "é", ""},
		"UTF-16LE":              {"\xff\xfe\xe9\x00\x3d\xd8\xa2\xde", "é🚢", ""},
		"UTF-16BE":              {"\xfe\xff\x00\xe9", "é", ""},
		"Latin-1":               {"caf\xe9 au lait", "caf", "not valid UTF-8"},
		"Latin-1 after a mark":  {"\uFEFFcaf\xe9", "caf", "not valid UTF-8"},
		"half a surrogate pair": {"\xff\xfea\x00\x00\xd8", "a", "not valid UTF-8 or UTF-16"},
		"half a unit":           {"\xff\xfea\x00b", "a", "not valid UTF-8 or UTF-16"},
		"UTF-16 with no mark":   {"a\x00\xe9\x00", "a", "no byte order mark"},
		"UTF-32":                {"\xff\xfe\x00\x00a\x00\x00\x00", "", "UTF-32"},
	} {
		text, err := Decode([]byte(c.content))
		if text != c.text || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s gave %q and %v, want %q and %q", name, text, err, c.text, c.problem)
		}
	}
}
