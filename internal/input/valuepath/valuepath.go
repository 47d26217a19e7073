// Package valuepath sets values at paths that are written as for `helm --set`, such as env[0].value or labels.app\.io/name.
package valuepath

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Remedy says how to write a path.
const Remedy = `write keys with dots between them, [0] for a position in a list, and \. for a dot in a key`

const key = `(?:[^.\[\]\\]|\\.)+`

var (
	wholePath = regexp.MustCompile(`^` + key + `(\.` + key + `|\[\d{1,4}\])*$`)
	step      = regexp.MustCompile(`\[\d+\]|` + key)
	escape    = regexp.MustCompile(`\\(.)`)
)

// Sorted returns the paths in the order in which to set them: [2] comes before [10].
func Sorted[T any](byPath map[string]T) []string {
	return slices.SortedFunc(maps.Keys(byPath), func(a, b string) int {
		return slices.CompareFunc(step.FindAllString(a, -1), step.FindAllString(b, -1), func(x, y string) int {
			return cmp.Or(len(x)-len(y), cmp.Compare(x, y))
		})
	})
}

// First returns the key that a path begins with.
func First(path string) string { return escape.ReplaceAllString(step.FindString(path), "$1") }

// Set changes a tree of encoding/json's types. It adds the maps on the way, and an item at the end of a list.
func Set(tree map[string]any, path, value string) error {
	if !wholePath.MatchString(path) {
		return errors.New("is not a path")
	}
	_, err := set(tree, step.FindAllString(path, -1), value)
	return err
}

func set(tree any, steps []string, value string) (_ any, err error) {
	if len(steps) == 0 {
		return value, nil
	}
	if position, isPosition := strings.CutPrefix(steps[0], "["); isPosition {
		i, _ := strconv.Atoi(strings.TrimSuffix(position, "]")) // the pattern admits only digits
		list, isList := tree.([]any)
		switch {
		case !isList && tree != nil:
			return nil, fmt.Errorf("takes %s of something that is not a list", steps[0])
		case i > len(list):
			return nil, fmt.Errorf("takes %s of a list with %d items", steps[0], len(list))
		case i == len(list):
			list = append(list, nil)
		}
		list[i], err = set(list[i], steps[1:], value)
		return list, err
	}
	name := escape.ReplaceAllString(steps[0], "$1")
	entries, isMap := tree.(map[string]any)
	if tree == nil {
		entries = map[string]any{}
	} else if !isMap {
		return nil, fmt.Errorf("takes %s of something that is not a map", name)
	}
	entries[name], err = set(entries[name], steps[1:], value)
	return entries, err
}
