package shellscript_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/shellscript"
)

// check judges a script that has beside.sh and beside next to it.
func check(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"beside.sh", "beside"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.HasPrefix(text, "#!") {
		text = "#!/bin/bash\n" + text
	}
	var faults fault.List
	shellscript.Script{Text: text, Name: "self.sh", Dir: dir}.Check(&faults, nil, "")
	var lines []string
	for _, f := range faults {
		lines = append(lines, f.String())
	}
	return strings.Join(lines, "\n")
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"true\nif true; then\necho":                        "has a syntax error on line 3",
		"#!/usr/bin/env sh\necho 'a":                       "has a syntax error on line 2",
		"for a in b; do\r\n:\r\nfi":                        "has a syntax error on line 4",
		"cat <<EOF\na\n  EOF":                              "warning: has a syntax error on line 2",
		"./a.sh":                                           "runs a.sh on line 2",
		"set -e\nsudo -u me -E bash -eo pipefail lib/a.sh": "runs lib/a.sh on line 3",
		"exec env A=1 python3 -u a.py --fast":              "runs a.py on line 2",
		`. "$(dirname "$0")/a.env"`:                        "sources a.env on line 2",
		`cd /tmp; source "${0%/*}/a.sh"`:                   "sources a.sh on line 2",
		`D="$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" &>/dev/null && pwd)"; "$D"/a`: "runs a on line 2",
		`readonly D=$(dirname $(readlink -f $0)); cd /; cd $D; sh a.sh`:               "runs a.sh on line 2",
		"(cd /opt; ls)\n./a.sh || exit 1":                                             "runs a.sh on line 3",
		"echo running a.sh >>/var/log/a\nchmod +x a.sh\n./a.sh":                       "runs a.sh on line 4",
		"log() { echo \"$1\"; }\nmain() { log a.sh\nbash a.sh; }\nmain":               "runs a.sh on line 4",
		"x=$(./a.sh)": "runs a.sh on line 2",
		"curl -fsSLo b.sh https://example.com/b.sh\nbash a.sh":            "runs a.sh on line 3",
		"tar -xf /opt/a.tgz -C /opt\naws s3 sync s3://b/c /opt/c\n./a.sh": "runs a.sh on line 4",
		"source /etc/profile\nsome-tool\n./beside":                        "runs beside on line 4",
		"beside.sh":                                  "runs beside.sh on line 2",
		"some-tool\n./a.sh":                          "warning: runs a.sh on line 3",
		"install -m 0644 a.conf /etc/a.conf":         "warning: reads a.conf on line 2",
		"python3 -m pip install -r requirements.txt": "warning: reads requirements.txt on line 2",
		"while read -r a; do :; done <hosts.txt":     "warning: reads hosts.txt on line 2",
	} {
		if got := check(t, text); !strings.HasPrefix(got, want) || strings.Contains(got, "\n") {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestWhatWorksOrCannotBeKnownIsQuiet(t *testing.T) {
	for _, text := range []string{
		"#!/usr/bin/python3\nif (:",
		"#!/bin/sh\na=(1 2); [[ $a == 1 ]]",
		"echo ${TfToken[TOKEN.1]}",
		"cat >a.sh <<'EOF'\n./b.sh\nEOF\nbash a.sh",
		"echo true | tee beside.sh; bash beside.sh",
		"curl -fsSLO https://example.com/a.sh?x=1; chmod +x a.sh; ./a.sh",
		`curl -O "$URL"; ./beside.sh`,
		`get() { wget -q "https://example.com/$1"; }; get a.sh; sh a.sh`,
		"aws s3 cp s3://b/beside.sh .; bash beside.sh",
		"aws s3 sync s3://b/scripts . --quiet; bash beside.sh",
		"unzip -q /tmp/cli.zip; ./aws/install",
		"git clone https://example.com/tools.git; cd tools; ./a.sh",
		"cp -r /opt/scripts/* .; ./a.sh",
		"cp /opt/a.sh .; ./a.sh",
		"gunzip a.sh.gz; ./a.sh",
		"python3 -m venv v; . v/bin/activate",
		"gcc /opt/a.c; ./a.out",
		"cd /opt/tool; ./a.sh",
		`cd "$(mktemp -d)"; ./a.sh`,
		"[ -f a.sh ] && . ./a.sh; if [[ -x $(dirname $0)/b.sh ]]; then ./b.sh; fi",
		"./a.sh || true",
		"unused() { ./a.sh; }",
		"again() { again; again; }; again",
		`/opt/a.sh; "$HOME/b.sh"; ~/c.sh`,
		`D=.; if true; then D=/opt; fi; $D/a.sh`,
		"bash -c 'true'; bash -s -- a.sh </dev/null",
		"python3 --version; source scl_source enable a",
		`./self.sh again; bash "$0"`,
		"install -d -m 0755 data; cat - /etc/hosts; chmod -R 755 data",
	} {
		if got := check(t, text); got != "" {
			t.Errorf("%s\ngot %s", text, got)
		}
	}
}
