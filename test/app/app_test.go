package app_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/test/synth"
)

func buildApp(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "app")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

func TestAGoodPlatformIsSynthesizedWithoutAWordFromNode(t *testing.T) {
	command := exec.Command(buildApp(t))
	command.Dir = filepath.Dir(synth.Project(t, synth.ExampleText(t, "09-everything")))
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	if output, err := command.CombinedOutput(); err != nil || len(output) > 0 {
		t.Errorf("got %v:\n%s", err, output)
	}
}

func TestFailuresAreToldPlainly(t *testing.T) {
	binary, good := buildApp(t), synth.ExampleText(t, "01-eks")
	// With nothing on PATH, the first case also shows that validation needs no Node.
	for yaml, want := range map[string]string{
		strings.Replace(good, "min: 2", "min: 9", 1): `drydock.yaml:17:10: nodeGroups.general.min: "9" exceeds max 4; raise max or lower min`,
		good: "cdktf needs Node.js",
	} {
		command := exec.Command(binary)
		command.Dir, command.Env = filepath.Dir(synth.Project(t, yaml)), []string{"PATH="}
		output, err := command.CombinedOutput()
		if err == nil || command.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), want) || strings.Contains(string(output), "goroutine") {
			t.Errorf("got %v:\n%s\nwant %s", err, output, want)
		}
	}
}

func TestAppLinksNoCloudClient(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", ".").Output()
	synth.Must(t, err)
	if heavy := regexp.MustCompile(`(?m)^.*(aws-sdk-go|k8s\.io/client-go).*$`).Find(packages); heavy != nil || !strings.Contains(string(packages), "cdktf") {
		t.Errorf("the app links %s", heavy)
	}
}

func matches(t *testing.T, file, pattern string) []string {
	t.Helper()
	text, err := os.ReadFile(file)
	synth.Must(t, err)
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
		found = append(found, strings.Fields(string(match[1]))...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestHelpNamesTheRealTargetsAndStacks(t *testing.T) {
	targets := matches(t, "Makefile", `(?m)^([a-z][a-z-]*):`)
	if named := matches(t, "help", `\bmake ([a-z][a-z-]*)`); !slices.Equal(named, targets) || len(targets) == 0 {
		t.Errorf("help names the targets %v, and the Makefile has %v", named, targets)
	}
	stacks := slices.Sorted(slices.Values(stackgraph.Names()))
	if listed := matches(t, "help", `(?m)^Stacks, in deploy order: (.*)$`); !slices.Equal(listed, stacks) {
		t.Errorf("help lists the stacks %v, and there are %v", listed, stacks)
	}
	for _, name := range matches(t, "help", `(?:STACK=|cdktf (?:deploy|diff|destroy) )([a-z]+(?: [a-z]+)*)`) {
		if !slices.Contains(stacks, name) {
			t.Errorf("help names the stack %s", name)
		}
	}
	for _, file := range matches(t, "help", `((?:examples|docs)/[\w.-]+)`) {
		if _, err := os.Stat(file); err != nil {
			t.Error(err)
		}
	}
}
