package stacks_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

// variant synthesizes an example with pairs of old and new text replaced, and more appended.
func variant(t *testing.T, example, more string, oldAndNew ...string) synth.Output {
	t.Helper()
	text := synth.ExampleText(t, example)
	for i := 0; i < len(oldAndNew); i += 2 {
		if !strings.Contains(text, oldAndNew[i]) {
			t.Fatalf("%s has no %q", example, oldAndNew[i])
		}
		text = strings.Replace(text, oldAndNew[i], oldAndNew[i+1], 1)
	}
	return synth.Platform(t, text+"\n"+more)
}

func requireCount(t *testing.T, stack synth.Stack, pattern string, want int) {
	t.Helper()
	if got := len(stack.All(pattern)); got != want {
		t.Errorf("%s matches %d blocks, want %d", pattern, got, want)
	}
}

func requireContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// order writes stacks as in "nodes<network,cluster", in deploy order.
func order(output synth.Output) string {
	var stacks []string
	for _, stack := range output.Stacks {
		stacks = append(stacks, strings.TrimSuffix(stack.Name+"<"+strings.Join(stack.DependsOn, ","), "<"))
	}
	return strings.Join(stacks, " ")
}
