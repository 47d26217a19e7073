package iamtext

import (
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

// operators are those of IAM's policy grammar, which no data file lists.
var operators = strings.Fields(`
	StringEquals StringNotEquals StringEqualsIgnoreCase StringNotEqualsIgnoreCase StringLike StringNotLike
	NumericEquals NumericNotEquals NumericLessThan NumericLessThanEquals NumericGreaterThan NumericGreaterThanEquals
	DateEquals DateNotEquals DateLessThan DateLessThanEquals DateGreaterThan DateGreaterThanEquals
	Bool BinaryEquals IpAddress NotIpAddress ArnEquals ArnLike ArnNotEquals ArnNotLike Null`)

func checkConditions(faults *fault.List, conditions map[string][]string) {
	for _, operator := range slices.Sorted(maps.Keys(conditions)) {
		bare := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(operator, "ForAllValues:"), "ForAnyValue:"), "IfExists")
		if IsExact(bare) && !slices.ContainsFunc(operators, func(known string) bool { return strings.EqualFold(known, bare) }) {
			faults.Add(nil, operator, "is not a condition operator", nearest(bare, operators, "use one such as StringEquals or ArnLike"))
		}
		for _, key := range conditions[operator] {
			prefix, _, _ := strings.Cut(key, ":")
			known := upstream.ConditionKeys(prefix)
			is := func(format string) bool { return strings.EqualFold(stem(key), stem(format)) }
			if len(known) > 0 && IsExact(stem(key)) && !slices.ContainsFunc(known, is) {
				faults.Warn(nil, key, "is a condition key that "+unknownAsOf(), nearest(key, known, "check its spelling, since no request has such a key"))
			}
		}
	}
}

// stem drops what follows a key's name, such as the key of a tag.
func stem(key string) string {
	prefix, rest, _ := strings.Cut(key, ":")
	if end := strings.IndexAny(rest, "/:"); end >= 0 {
		rest = rest[:end]
	}
	return prefix + ":" + rest
}
