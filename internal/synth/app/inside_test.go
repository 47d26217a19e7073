package app

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	ps "github.com/shirou/gopsutil/v4/process"
)

func TestReadCommandLine(t *testing.T) {
	for line, want := range map[string]string{
		"node /tools/bin/cdktf destroy * --auto-approve": "destroy * --auto-approve",
		"node /lib/cdktn.js --log-level debug apply a b": "deploy a b",
		"cdktf deploy destroy":                           "deploy destroy",
		"cdktf synth":                                    "",
		"make destroy":                                   "no CLI",
		"/home/cdktf/drydock destroy":                    "no CLI",
	} {
		verb, arguments, isCLI := readCommandLine(strings.Fields(line))
		got := strings.Join(slices.Concat([]string{verb}, arguments), " ")
		if !isCLI {
			got = "no CLI"
		}
		if got != want {
			t.Errorf("%s is read as %q", line, got)
		}
	}
}

// HoldElsewhere claims a folder for another process, and returns what ends that.
func HoldElsewhere(t *testing.T, outDir string) (end func()) {
	other := exec.Command("cat")
	input, err := other.StdinPipe()
	if err = errors.Join(err, other.Start()); err != nil {
		t.Fatal(err)
	}
	end = func() { _, _ = input.Close(), other.Wait() } // which fail only the second time
	t.Cleanup(end)
	if err := claim(outDir, holderOf(&ps.Process{Pid: int32(other.Process.Pid)})); err != nil {
		t.Fatal(err)
	}
	return end
}
