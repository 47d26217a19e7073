package rights

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// comparisons holds the operators that are weighed, without their Not.
var comparisons = map[string]func(wanted, given string) verdict{
	"StringEquals":           equals,
	"StringEqualsIgnoreCase": equalsIgnoringCase,
	"StringLike":             like,
	"ArnEquals":              like, // which takes wildcards too
	"ArnLike":                like,
	"Bool":                   equalsIgnoringCase,

	"NumericEquals":            numeric(func(given, wanted float64) bool { return given == wanted }),
	"NumericLessThan":          numeric(func(given, wanted float64) bool { return given < wanted }),
	"NumericLessThanEquals":    numeric(func(given, wanted float64) bool { return given <= wanted }),
	"NumericGreaterThan":       numeric(func(given, wanted float64) bool { return given > wanted }),
	"NumericGreaterThanEquals": numeric(func(given, wanted float64) bool { return given >= wanted }),
}

func equals(wanted, given string) verdict {
	if strings.Contains(given, Unknown) {
		return min(like(wanted, given), maybe)
	}
	return verdictOf(wanted == given)
}

func equalsIgnoringCase(wanted, given string) verdict {
	return equals(strings.ToLower(wanted), strings.ToLower(given))
}

func numeric(holds func(given, wanted float64) bool) func(wanted, given string) verdict {
	return func(wanted, given string) verdict {
		a, aErr := strconv.ParseFloat(given, 64)
		b, bErr := strconv.ParseFloat(wanted, 64)
		if aErr != nil || bErr != nil {
			return maybe
		}
		return verdictOf(holds(a, b))
	}
}

// conditionsHold also names a key whose condition fails.
func (s statement) conditionsHold(c Context) (_ verdict, failing string) {
	all := yes
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		for _, key := range slices.Sorted(maps.Keys(s.Condition[operator])) {
			if all = min(all, c.holds(operator, key, s.Condition[operator][key])); all == no {
				return no, key
			}
		}
	}
	return all, ""
}

func (c Context) holds(operator, key string, wanted []scalar) verdict {
	given, known := c.lookUp(key)
	if !known {
		return maybe
	}
	if operator == "Null" {
		return verdictOf(slices.Contains(wanted, scalar(strconv.FormatBool(len(given) == 0))))
	}
	operator, forAll := strings.CutPrefix(operator, "ForAllValues:")
	operator, forAny := strings.CutPrefix(operator, "ForAnyValue:")
	operator, ifExists := strings.CutSuffix(operator, "IfExists")
	negated := strings.Contains(operator, "Not")
	compare := comparisons[strings.Replace(operator, "Not", "", 1)]
	switch {
	case len(given) == 0:
		return verdictOf(ifExists || forAll || negated && !forAny)
	case compare == nil:
		return maybe
	}
	passes := func(value string) verdict {
		matches := anyOf(wanted, func(one scalar) verdict {
			return c.expanded(string(one), func(one string) verdict { return compare(one, value) })
		})
		if negated {
			return matches.not()
		}
		return matches
	}
	if forAll {
		return anyOf(given, func(value string) verdict { return passes(value).not() }).not()
	}
	return anyOf(given, passes)
}
