// Package random_test checks whole configurations, made from fixed seeds, from the file to preflight.
package random_test

import (
	"flag"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/test/synth"
)

var seeds = flag.Uint64("seeds", 20, "how many valid configurations to try; the invalid ones are fifty times as many")

func TestMain(m *testing.M) { synth.Main(m) }

func write(t *testing.T, file string, tree section) string {
	t.Helper()
	text, err := yaml.Marshal(tree)
	synth.Must(t, err)
	synth.Must(t, os.WriteFile(file, text, 0o644))
	return string(text)
}

func TestValidConfigurationsPassPreflight(t *testing.T) {
	t.Setenv("DRYDOCK_PREFLIGHT", "error")
	file := synth.Project(t, "")
	for seed := range *seeds {
		text := write(t, file, validConfig(seed))
		platform, faults := config.Load(file)
		err := faults.Err()
		if err == nil {
			_, err = app.Synth(platform, app.Places{OutDir: t.TempDir(), Warnings: io.Discard})
		}
		if err != nil {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		}
	}
}

var junk = []any{
	nil, true, false, -1, 0, 1 << 40, 1.5, "", " ", "${x}", "%{", "a\nb", "é", "/", "..", "1.15", "0.0.0.0/0", "::/0", "10.0.0.0/33", "use1-az3", "ml.",
	strings.Repeat("x", 300), []any{}, []any{nil}, []any{[]any{}}, []any{"a", "a"}, section{}, section{"": nil}, section{"x": section{"y": 1}},
}

// damage replaces, removes or renames one key, at any depth.
func damage(random *rand.Rand, tree section) {
	keys := slices.Sorted(maps.Keys(tree))
	key := keys[random.IntN(len(keys))]
	inner, _ := tree[key].(section)
	switch choice := random.IntN(8); {
	case len(inner) > 0 && random.IntN(5) > 0:
		damage(random, inner)
	case choice == 0:
		delete(tree, key)
	case choice == 1:
		name, _ := junk[random.IntN(len(junk))].(string)
		tree[name] = tree[key]
	default:
		var fresh any // a copy, since it may be damaged in turn
		text, _ := yaml.Marshal(junk[random.IntN(len(junk))])
		_ = yaml.Unmarshal(text, &fresh)
		tree[key] = fresh
	}
}

func TestInvalidConfigurationsAreRefusedPlainly(t *testing.T) {
	file := synth.Project(t, "")
	refused, synthesized := uint64(0), uint64(0)
	for seed := range 50 * *seeds {
		random, tree := rand.New(rand.NewPCG(seed, 1)), validConfig(seed)
		for range 1 + random.IntN(3) {
			damage(random, tree)
		}
		text := write(t, file, tree)
		platform, faults := config.Load(file)
		for _, f := range faults {
			if f.Problem == "" || f.Remedy == "" || f.File == "" {
				t.Errorf("seed %d: %q lacks its place, cause or remedy\n%s", seed, f, text)
			}
		}
		if faults.Err() != nil {
			refused++
		} else if synthesized < *seeds/2 {
			// Some damage leaves a valid file, which must then synthesize.
			synthesized++
			if _, err := app.Synth(platform, app.Places{OutDir: t.TempDir(), Warnings: io.Discard}); err != nil {
				t.Errorf("seed %d: %v\n%s", seed, err, text)
			}
		}
	}
	if refused < 25**seeds {
		t.Errorf("only %d were refused, so the damage is too mild to show much", refused)
	}
}
