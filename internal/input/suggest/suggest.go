// Package suggest finds the word that someone probably meant.
package suggest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

const (
	editCost = 2
	// An abbreviation is less likely than one slip of the finger, and more likely than two.
	abbreviationCost     = 3
	shortestAbbreviation = 3
)

// Closest returns the known word that is most like word, if any is near enough.
// It ignores case and separators, forgives a few typing errors, and accepts a
// known word that contains word. The order of known does not matter.
func Closest(word string, known []string) (string, bool) {
	type match struct {
		word string
		cost int
	}
	var matches []match
	typed := fold(word)
	for _, candidate := range known {
		if cost, near := compare(typed, fold(candidate)); near {
			matches = append(matches, match{candidate, cost})
		}
	}
	if len(matches) == 0 {
		return "", false
	}
	return slices.MinFunc(matches, func(a, b match) int {
		return cmp.Or(a.cost-b.cost, len(a.word)-len(b.word), strings.Compare(a.word, b.word))
	}).word, true
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

func compare(typed, candidate string) (cost int, near bool) {
	if typed == candidate {
		return 0, true
	}
	length := utf8.RuneCountInString(typed)
	// One edit in four letters, up to three; and none in a single letter, which anything would match.
	allowed := min((length+3)/4, 3, length-1)
	// The lengths are compared first, so that a huge word costs nothing.
	if gap := length - utf8.RuneCountInString(candidate); max(gap, -gap) <= allowed {
		if edits := edlib.OSADamerauLevenshteinDistance(typed, candidate); edits <= allowed {
			cost, near = edits*editCost, true
		}
	}
	if length >= shortestAbbreviation && strings.Contains(candidate, typed) && (!near || cost > abbreviationCost) {
		return abbreviationCost, true
	}
	return cost, near
}
