package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	ps "github.com/shirou/gopsutil/v4/process"

	"github.com/drydock/drydock/internal/synth/hook"
)

// cliRun is the cdktf CLI that has started this app. The zero value is none.
type cliRun struct {
	holder
	// verb is "deploy" or "destroy", and arguments follow it.
	verb      string
	arguments []string
}

// callingCLI reads the command line of the CLI, which tells an app nothing of what it is about to do.
func callingCLI() cliRun {
	if os.Getenv("CDKTF_OUTDIR") == "" {
		return cliRun{}
	}
	for _, ancestor := range ancestors() {
		words, _ := ancestor.CmdlineSlice() // one that cannot be read is not ours
		if verb, arguments, isCLI := readCommandLine(words); isCLI {
			return cliRun{holderOf(ancestor), verb, arguments}
		}
	}
	return cliRun{}
}

func readCommandLine(words []string) (verb string, arguments []string, isCLI bool) {
	program := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains([]string{"cdktf", "cdktn"}, strings.TrimSuffix(filepath.Base(word), ".js"))
	})
	if program < 0 {
		return "", nil, false
	}
	verbs := map[string]string{"deploy": "deploy", "apply": "deploy", "destroy": "destroy"}
	for i := program + 1; i < len(words); i++ {
		if verb := verbs[words[i]]; verb != "" {
			return verb, words[i+1:], true
		}
	}
	return "", nil, true
}

// CallingEngine returns the path of the engine whose plan has started this program.
func CallingEngine() string {
	for _, ancestor := range ancestors() {
		program, _ := ancestor.Exe() // one that cannot be read is not ours
		if name := filepath.Base(program); name == "terraform" || name == "tofu" {
			return program
		}
	}
	return cmp.Or(os.Getenv("TERRAFORM_BINARY_NAME"), "terraform")
}

// ancestors lists this process and those that started it, the nearest first.
func ancestors() (all []*ps.Process) {
	for process, err := ps.NewProcess(int32(os.Getpid())); err == nil && process.Pid > 1; process, err = process.Parent() {
		all = append(all, process)
	}
	return all
}

// noteProgram lets the hooks find drydock although it is not on PATH: as the program that is running, or in this Go module.
func noteProgram(outDir string, cli cliRun) error {
	note := func(name, path string) error {
		if path == "" {
			return os.RemoveAll(filepath.Join(outDir, name))
		}
		return os.WriteFile(filepath.Join(outDir, name), []byte(path), 0o600)
	}
	var project string
	if cli.Pid != 0 {
		project, _ = os.Getwd() // without it the hooks say what they lack
	}
	return errors.Join(note(hook.ProgramFile, os.Getenv("DRYDOCK_BIN")), note(hook.ProjectFile, project))
}
