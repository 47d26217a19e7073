package model

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// checker gathers what an input breaks, and what it may break.
type checker struct {
	*service
	violations, doubts []string
}

// summary is in AWS's form.
func summary(violations []string) string {
	if len(violations) == 1 {
		return "1 validation error detected: " + violations[0]
	}
	return fmt.Sprintf("%d validation errors detected: %s", len(violations), strings.Join(violations, "; "))
}

// field is a value at its place in an input.
type field struct {
	*shape
	path, text string
	// lenient is set for an empty value that is optional, which is how clients clear a setting whatever its model says.
	lenient bool
}

func (c *checker) violate(f field, format string, args ...any) {
	if f.lenient {
		return
	}
	shown := ""
	if f.text != "" && !f.Sensitive {
		shown = fmt.Sprintf(" '%.200s'", f.text)
	}
	c.violations = append(c.violations, fmt.Sprintf("Value%s at '%s' failed to satisfy constraint: Member must ", shown, f.path)+fmt.Sprintf(format, args...))
}

func (c *checker) check(m member, v value, path string, required bool) {
	f := field{shape: c.Shapes[m.Shape], path: strings.TrimPrefix(path, ".")}
	if f.shape == nil { // an operation with no input
		return
	}
	switch f.Type {
	case "structure":
		c.checkStructure(f, v)
	case "list":
		items := v.items(m, f.shape)
		f.lenient = len(items) == 0 && !required
		c.checkBounds(f, float64(len(items)), "length")
		for i, item := range items {
			c.check(f.Member, item, f.path+"."+strconv.Itoa(i+1), false)
		}
	case "map":
		entries := v.entries(m, f.shape)
		f.lenient = len(entries) == 0 && !required
		c.checkBounds(f, float64(len(entries)), "length")
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			c.check(f.Key, texts{key}, f.path+".key", true)
			c.check(f.Value, entries[key], f.path+"."+key, false)
		}
	case "string":
		f.text = v.text()
		f.lenient = f.text == "" && !required
		c.checkBounds(f, float64(utf8.RuneCountInString(f.text)), "length")
		c.checkPattern(f)
		c.checkEnum(f, m.Shape)
	case "integer", "long", "float", "double":
		f.text = v.text()
		if number, err := strconv.ParseFloat(f.text, 64); err == nil {
			c.checkBounds(f, number, "value")
		}
	}
}

func (c *checker) checkStructure(f field, v value) {
	for _, name := range slices.Sorted(maps.Keys(f.Members)) {
		m, required := f.Members[name], slices.Contains(f.Required, name)
		if given := v.member(name, m); given != nil {
			c.check(m, given, f.path+"."+name, required)
		} else if required && !c.mayVanish(m) {
			c.violate(field{shape: f.shape, path: strings.TrimPrefix(f.path+"."+name, ".")}, "not be null")
		}
	}
}

// mayVanish reports whether a member that was given, but empty, leaves no trace on the wire.
func (c *checker) mayVanish(m member) bool {
	kind := c.Shapes[m.Shape].Type
	return !strings.HasSuffix(c.Metadata.Protocol, "json") && (kind == "list" || kind == "map" || kind == "structure" || kind == "blob")
}

func (c *checker) checkBounds(f field, size float64, of string) {
	if f.Min != nil && size < *f.Min {
		c.violate(f, "have %s greater than or equal to %.0f", of, *f.Min)
	}
	if f.Max != nil && size > *f.Max {
		c.violate(f, "have %s less than or equal to %.0f", of, *f.Max)
	}
}

// outdated holds the patterns that refuse what AWS takes. S3 Control's leaves out a bucket's ARN, by which the provider reads its tags.
var outdated = []string{`arn:[^:]+:s3(express)?:[^:].*`}

func (c *checker) checkPattern(f field) {
	if f.Pattern == "" || f.lenient {
		return
	}
	if pattern := compile(f.Pattern); pattern == nil {
		c.doubt(f, "its pattern is one that only Java reads")
	} else if slices.Contains(outdated, f.Pattern) && !pattern.MatchString(f.text) {
		c.doubt(f, "AWS takes more than its pattern says")
	} else if !pattern.MatchString(f.text) {
		c.violate(f, "satisfy regular expression pattern: %s", f.Pattern)
	}
}

// growing finds the names of the enums to which AWS adds all the time.
var growing = regexp.MustCompile(`InstanceType|AMITypes|Region|Location|ResourceType|Runtime|Version$`)

func (c *checker) checkEnum(f field, name string) {
	switch {
	case len(f.Enum) == 0 || f.lenient || slices.Contains(f.Enum, f.text):
	case c.Metadata.Protocol == "ec2" || growing.MatchString(name) || slices.ContainsFunc(f.Enum, func(known string) bool { return strings.EqualFold(known, f.text) }):
		// EC2 documents values that its enums lack, and some services take any case.
		c.doubt(f, f.text+" is not among its known values")
	default:
		c.violate(f, "satisfy enum value set: [%s]", strings.Join(f.Enum, ", "))
	}
}

var positions = regexp.MustCompile(`\.\d+`)

func (c *checker) doubt(f field, reason string) {
	c.doubts = append(c.doubts, positions.ReplaceAllString(f.path, "")+", since "+reason)
}
