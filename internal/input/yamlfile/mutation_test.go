package yamlfile

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Whatever a file holds, it gives a value or faults that say where and what to do, and never a panic.
func TestDamagedFiles(t *testing.T) {
	pieces := strings.Split("|:|: |- |? |\n|\n  |\t| |[|]|{|}|,|\"|'|\\|#|&small |*small|<<: |!|!!int |---\n|...\n|%|>|~|null|true|\x00|\xff|\r|\uFEFF", "|")
	random := rand.New(rand.NewPCG(1, 2))
	var accepted, faulty, refused int
	for i := range 10_000 {
		content := []byte([]string{sampleYAML, sampleJSON}[i%2])
		for range 1 + random.IntN(3) {
			from := random.IntN(len(content))
			to := min(from+random.IntN(6), len(content))
			content = slices.Replace(content, from, to, []byte(pieces[random.IntN(len(pieces))])...)
		}

		_, doc, faults := read[platform](file, content)
		switch {
		case doc == nil && len(faults) != 1:
			t.Fatalf("%q was refused with %d faults", content, len(faults))
		case doc == nil:
			refused++
		case len(faults) > 0:
			faulty++
		default:
			accepted++
		}
		for _, f := range faults {
			if f.File != file || f.Line < 1 || f.Column < 1 || f.Problem == "" || f.Remedy == "" || strings.Contains(f.String(), "\n") {
				t.Fatalf("%q gave the incomplete fault %#v", content, f)
			}
		}
	}
	if min(accepted, faulty, refused) < 100 {
		t.Errorf("the damage is one-sided: %d accepted, %d faulty, %d refused", accepted, faulty, refused)
	}
}
