package iamtext

import (
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/upstream"
)

// In a pattern, these stand for any run of characters, for one, and for any run with no slash.
const anyRun, anyOne, anyName = '*', '?', '\x00'

// overlap reports whether some text matches both patterns.
func overlap(a, b string) bool {
	seen := make([]bool, (len(a)+1)*(len(b)+1))
	var from func(i, j int) bool
	from = func(i, j int) bool {
		state := i*(len(b)+1) + j
		if seen[state] {
			return false
		}
		seen[state] = true
		runInA, runInB := i < len(a) && isRun(a[i]), j < len(b) && isRun(b[j])
		switch {
		case i == len(a) && j == len(b), runInA && from(i+1, j), runInB && from(i, j+1):
			return true
		case i == len(a) || j == len(b) || !agree(a[i], b[j]):
			return false
		case runInA:
			return from(i, j+1)
		case runInB:
			return from(i+1, j)
		default:
			return from(i+1, j+1)
		}
	}
	return from(0, 0)
}

func isRun(c byte) bool { return c == anyRun || c == anyName }

func agree(a, b byte) bool {
	takes := func(wild, c byte) bool { return wild == anyRun || wild == anyOne || wild == anyName && c != '/' }
	return a == b || takes(a, b) || takes(b, a)
}

var lastVariable = regexp.MustCompile(`\$\{[^}]*\}$`)

// fits reports whether a statement's resource can name something of a format.
func fits(resource, format string) bool {
	kind, _ := ParseArn(format)
	arn, whole := ParseArn(resource)
	if !whole {
		return overlap(policyVariable.ReplaceAllString(resource, "*"), kind.String())
	}
	if !overlap(arn.Service, kind.Service) {
		return false
	}
	// A bucket's name ends where its objects' keys begin, and so for any resource that holds others.
	isParentOf := func(other string) bool { return strings.HasPrefix(other, format+"/") }
	if lastVariable.MatchString(format) && slices.ContainsFunc(upstream.ArnFormats(kind.Service), isParentOf) {
		kind.Resource = strings.TrimSuffix(kind.Resource, "*") + string(anyName)
	}
	ofAWS := arn.Account == "" && strings.Contains(strings.ToLower(arn.Resource), "/aws") // such as its public parameters
	return partFits(arn.Region, kind.Region) && (ofAWS || partFits(arn.Account, kind.Account)) && overlap(arn.Resource, kind.Resource)
}

// partFits is stricter than overlap: a format that has a region or an account is never without one.
func partFits(part, format string) bool { return overlap(part, format) && (part != "" || format == "") }
