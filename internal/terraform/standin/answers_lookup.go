package standin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A look-up finds what an earlier root module, or an earlier resource of this one, has made. Otherwise all of it is unknown.
func init() {
	for _, kind := range []string{"aws_vpc", "aws_subnet", "aws_security_group"} {
		answers[dataPrefix+kind] = func(r *Record) facts {
			if found := r.lookUp(kind); len(found) == 1 {
				return found[0].AsValueMap()
			}
			return facts{}
		}
		answers[dataPrefix+kind+"s"] = func(r *Record) facts {
			var ids []cty.Value
			for _, found := range r.lookUp(kind) {
				ids = append(ids, found.GetAttr("id"))
			}
			if len(ids) == 0 {
				return facts{}
			}
			return facts{"ids": cty.ListVal(ids)}
		}
	}
}

// filtered gives the attribute that each of EC2's filters tests.
var filtered = map[string]string{
	"vpc-id": "vpc_id", "subnet-id": "id", "group-id": "id", "group-name": "name", "availability-zone": "availability_zone", "cidr-block": "cidr_block", "cidr": "cidr_block",
}

// lookUp returns the states of the resources that pass all the tests of a data source. A filter that is not known passes none.
func (r *Record) lookUp(kind string) (found []cty.Value) {
	tests := map[string][]string{}
	for _, name := range []string{"id", "vpc_id", "name", "availability_zone", "cidr_block"} {
		if wanted := text(r.config, name); wanted != "" {
			tests[name] = []string{wanted}
		}
	}
	for key, wanted := range tagsOf(r.config) {
		tests["tag:"+key] = []string{wanted}
	}
	for _, filter := range members(r.config, "filter") {
		name := text(filter, "name")
		if filtered[name] != "" && (name != "vpc-id" || kind != "aws_vpc") {
			name = filtered[name]
		}
		tests[strings.Replace(name, "vpc-id", "id", 1)] = texts(filter, "values")
	}
	for _, made := range r.ledger.made(kind) {
		if len(tests) > 0 && made.region() == r.region() && passes(made.applied, tests) {
			found = append(found, made.applied)
		}
	}
	// In the order of their ranges, since the engine made them in any.
	slices.SortFunc(found, func(a, b cty.Value) int { return strings.Compare(text(a, "cidr_block"), text(b, "cidr_block")) })
	return found
}

func passes(state cty.Value, tests map[string][]string) bool {
	for name, patterns := range tests {
		own := text(state, name)
		if key, isTag := strings.CutPrefix(name, "tag:"); isTag {
			own = tagsOf(state)[key]
		}
		if own == "" || !slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := filepath.Match(pattern, own) // a malformed pattern matches nothing
			return matches
		}) {
			return false
		}
	}
	return true
}

func tagsOf(object cty.Value) map[string]string {
	tags := map[string]string{}
	if given := member(object, "tags"); !given.IsNull() {
		for key, value := range given.AsValueMap() {
			if !value.IsNull() {
				tags[key] = value.AsString()
			}
		}
	}
	return tags
}
