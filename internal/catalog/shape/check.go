package shape

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/suggest"
)

// Cause says how a value differs from its shape. Callers know which causes are fatal to whoever reads the value.
type Cause int

// The causes.
const (
	UnknownKey Cause = iota
	// MisspeltKey differs from a known one only in case or separators.
	MisspeltKey
	UnknownChoice
	MissingKey
	WrongKind
	WrongFormat
	WrongPattern
	OutOfRange
)

// Mismatch is one difference, as a fault below the value's own path.
type Mismatch struct {
	fault.Fault
	Cause Cause
}

// MayBeNew reports whether a later release of the value's reader may well accept it.
func (m Mismatch) MayBeNew() bool { return m.Cause == UnknownKey || m.Cause == UnknownChoice }

// Check compares a Plain value with the shape. It passes over what is of none of JSON's types, which stands for an unknown.
func (s *Shape) Check(value any) []Mismatch {
	c := comparison{root: s}
	c.compare(s, nil, value)
	return c.found
}

type comparison struct {
	root  *Shape
	found []Mismatch
}

func (c *comparison) report(cause Cause, path fault.Path, value, problem, remedy string) {
	c.found = append(c.found, Mismatch{fault.Fault{Path: slices.Clone(path), Value: value, Problem: problem, Remedy: remedy}, cause})
}

func (c *comparison) compare(s *Shape, path fault.Path, value any) {
	if s == nil || kindOf(value) == "" {
		return
	}
	if !s.takes(kindOf(value)) {
		c.wrongKind(s, path, value)
		return
	}
	switch value := value.(type) {
	case map[string]any:
		c.compareObject(s, path, value)
	case []any:
		for i, item := range value {
			c.compare(s.Items, append(path, fault.Index(i)), item)
		}
	case string:
		c.compareText(s, path, value)
	case float64:
		if s.Minimum != nil && value < *s.Minimum {
			c.report(OutOfRange, path, spell(value), "is out of range", "use "+spell(*s.Minimum)+" or more")
		} else if s.Maximum != nil && value > *s.Maximum {
			c.report(OutOfRange, path, spell(value), "is out of range", "use at most "+spell(*s.Maximum))
		}
	}
}

func (c *comparison) compareObject(s *Shape, path fault.Path, object map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if field, known := s.Fields[key]; known {
			c.compare(field, append(path, key), object[key])
		} else if s.Closed {
			c.unknownKey(s, path, key, object[key])
		} else {
			c.compare(s.Others, append(path, key), object[key])
		}
	}
	for _, key := range s.Required {
		if _, given := object[key]; !given {
			c.report(MissingKey, append(path, key), "", "is missing", "give it a value")
		}
	}
}

func (c *comparison) compareText(s *Shape, path fault.Path, text string) {
	f, formatted := formats[s.Format]
	switch {
	case len(s.Choices) > 0 && !slices.Contains(s.Choices, text):
		c.report(UnknownChoice, path, text, "is not a known choice", "use one of "+strings.Join(s.Choices, ", "))
	case formatted && !f.matches(text):
		c.report(WrongFormat, path, text, "is not "+f.kind, f.remedy)
	case s.Pattern != "" && !regexp.MustCompile(s.Pattern).MatchString(text): // FromJSONSchema has compiled it
		c.report(WrongPattern, path, text, "does not have the right form", "make it match "+s.Pattern)
	}
}

var kindNames = map[Kind]string{
	Object: "a map", Array: "a list", String: "text", Integer: "a whole number", Number: "a number", Boolean: "true or false", Null: "empty",
}

func (c *comparison) wrongKind(s *Shape, path fault.Path, value any) {
	var names []string
	for _, kind := range s.Kinds {
		if kind != Null {
			names = append(names, kindNames[kind])
		}
	}
	wanted, got, written := strings.Join(names, " or "), kindOf(value), spell(value)
	remedy := "give " + wanted
	_, notNumber := strconv.ParseFloat(written, 64)
	switch {
	case got == Null:
		remedy += ", or remove the key"
	case got == Object && len(path) > 0 && At(value, path[len(path)-1]) != nil:
		remedy = "the key stands twice, as a heading and under it; keep the inner one, a level higher"
	case got == Object && !s.takes(Array):
		remedy += "; a key that holds dots needs quotes"
	case written != "" && got != String && s.takes(String):
		remedy = "quote it, as " + strconv.Quote(written)
	case got == String && (s.takes(Integer) && notNumber == nil || s.takes(Boolean) && (written == "true" || written == "false")):
		remedy = "remove the quotes"
	case s.takes(Array):
		remedy = "put it in a list"
	}
	if got == Boolean {
		c.report(WrongKind, path, written, "is a boolean, not "+wanted, remedy)
	} else {
		c.report(WrongKind, path, written, "is "+kindNames[got]+", not "+wanted, remedy)
	}
}

// spell is empty for what is no scalar.
func spell(value any) string {
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case string, bool:
		return fmt.Sprint(value)
	default:
		return ""
	}
}

var separators = strings.NewReplacer("_", "", "-", "")

func (c *comparison) unknownKey(parent *Shape, path fault.Path, key string, value any) {
	inner, _ := value.(map[string]any)
	for _, known := range slices.Sorted(maps.Keys(parent.Fields)) {
		rest, dotted := strings.CutPrefix(known, key+".")
		switch {
		case strings.EqualFold(separators.Replace(known), separators.Replace(key)):
			c.report(MisspeltKey, append(path, key), "", "is not a known key", "write "+known)
			return
		case dotted && inner[rest] != nil:
			c.report(MisspeltKey, append(path, key), "", "is not a known key", "write "+strconv.Quote(known)+" as one key, in quotes")
			return
		}
	}
	c.report(UnknownKey, append(path, key), "", "is not a known key", c.replaceKey(parent, key, value))
}

// replaceKey returns the remedy for a key that its parent does not have.
func (c *comparison) replaceKey(parent *Shape, key string, value any) string {
	known := slices.Sorted(maps.Keys(parent.Fields))
	inner, _ := value.(map[string]any)
	closest, near := suggest.Closest(key, known)
	const listed = 25
	switch places := c.root.placesOf(key, nil); {
	case len(inner) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(inner)), func(k string) bool { return parent.Fields[k] == nil }):
		return "remove this level, since what is under it belongs one level higher"
	case len(places) > 0:
		return "it belongs at " + strings.Join(places[:min(len(places), 3)], " or ")
	case near:
		return fmt.Sprintf("did you mean %q?", closest)
	case len(known) == 0:
		return "remove it"
	case len(known) > listed:
		return "remove it, or check its spelling"
	default:
		return "use one of " + strings.Join(known, ", ")
	}
}

// placesOf lists the paths that end in a key, the shallowest first.
func (s *Shape) placesOf(key string, path fault.Path) (places []string) {
	if _, here := s.Fields[key]; here {
		places = append(places, append(path, key).String())
	}
	for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
		places = append(places, s.Fields[name].placesOf(key, append(path, name))...)
	}
	slices.SortStableFunc(places, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
	return places
}
