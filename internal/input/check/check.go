// Package check holds the value checks that several options share.
// No check inspects a token, and only Required minds an empty value.
package check

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/suggest"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// Known reports whether a value is given and can be inspected.
func Known(value string) bool { return value != "" && !tftext.IsToken(value) }

// Required reports an empty value.
func Required(faults *fault.List, path fault.Path, value, remedy string) {
	if value == "" {
		faults.Add(path, "", "is missing", remedy)
	}
}

// Format is the shape of a kind of value.
type Format struct {
	pattern      func() *regexp.Regexp
	kind, remedy string
}

// NewFormat describes the values that match pattern as a whole. It is compiled on first use, since a run needs few of them.
func NewFormat(pattern, kind, remedy string) Format {
	return Format{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }), kind, remedy}
}

// Matches reports whether a value has the format.
func (f Format) Matches(value string) bool { return f.pattern().MatchString(value) }

// Check reports a value that does not have the format.
func (f Format) Check(faults *fault.List, path fault.Path, value string) {
	if Known(value) && !f.Matches(value) {
		faults.Add(path, value, "is not "+f.kind, f.remedy)
	}
}

// Require is Check for a value that must be given.
func (f Format) Require(faults *fault.List, path fault.Path, value string) {
	Required(faults, path, value, f.remedy)
	f.Check(faults, path, value)
}

// OneOf reports a value that is not among the choices.
func OneOf[T ~string](faults *fault.List, path fault.Path, value T, choices ...T) {
	if !Known(string(value)) || slices.Contains(choices, value) {
		return
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	faults.Add(path, string(value), "is not a valid choice", Choose(string(value), names))
}

// Choose returns the remedy for a value that should have been one of known.
func Choose(value string, known []string) string {
	if len(known) == 0 {
		return "remove it"
	}
	remedy := "use one of " + strings.Join(known, ", ")
	if closest, ok := suggest.Closest(value, known); ok && len(known) > 1 {
		return fmt.Sprintf("did you mean %q? Otherwise %s", closest, remedy)
	}
	return remedy
}

// Between reports a number outside low..high.
func Between(faults *fault.List, path fault.Path, value, low, high int) {
	if value < low || value > high {
		faults.Add(path, strconv.Itoa(value), "is out of range", fmt.Sprintf("use %d to %d", low, high))
	}
}

// Each calls visit for the items of a list, and reports empty and repeated ones instead.
func Each(faults *fault.List, path fault.Path, items []string, visit func(path fault.Path, item string)) {
	seen := make(map[string]bool, len(items))
	for i, item := range items {
		itemPath := append(slices.Clone(path), fault.Index(i))
		switch {
		case item == "":
			faults.Add(itemPath, "", "is empty", "give a value or remove it")
		case strings.HasPrefix(item, "#{TfToken["):
			faults.Add(itemPath, "", "is a list token, whose length is unknown", "pass a slice with one string token for each item")
		case seen[item]:
			faults.Add(itemPath, item, "is listed twice", "remove one")
		default:
			visit(itemPath, item)
		}
		seen[item] = true
	}
}

// Cidr reports a value that is not an IPv4 range, and returns the range if it is one.
func Cidr(faults *fault.List, path fault.Path, value string) (netip.Prefix, bool) {
	if !Known(value) {
		return netip.Prefix{}, false
	}
	prefix, err := netip.ParsePrefix(value)
	switch address, addressErr := netip.ParseAddr(value); {
	case addressErr == nil && address.Is4():
		faults.Add(path, value, "is an address, not a range", "write "+value+"/32 for that one address")
	case err != nil || !prefix.Addr().Is4():
		faults.Add(path, value, "is not an IPv4 range", "write it like 10.0.0.0/16")
	case prefix != prefix.Masked():
		faults.Add(path, value, "does not start at the beginning of its range", "write "+prefix.Masked().String())
	default:
		return prefix, true
	}
	return netip.Prefix{}, false
}

// URL reports a value that is not an address with one of the schemes.
func URL(faults *fault.List, path fault.Path, value string, schemes ...string) {
	if !Known(value) {
		return
	}
	if parsed, err := url.Parse(value); err != nil || parsed.Host == "" || !slices.Contains(schemes, parsed.Scheme) {
		faults.Add(path, value, "is not a usable address", "start it with "+strings.Join(schemes, ":// or ")+"://, then the host")
	}
}
