package nomadjob

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"
)

type constraint struct {
	line                       int
	attribute, operator, value string
}

// constraintsOf reads a part's constraints, in their long forms and their short ones.
func constraintsOf(part block) (all []constraint) {
	for _, b := range part.all("constraint") {
		c := constraint{b.line, b.interpolated("attribute"), b.text("operator", "="), b.interpolated("value")}
		for _, short := range []string{"version", "semver", "regexp", "set_contains", "distinct_hosts"} {
			if b.has(short) {
				c.operator, c.value = short, b.interpolated(short)
			}
		}
		if b.has("distinct_property") {
			c.operator, c.attribute = "distinct_property", b.interpolated("distinct_property")
		}
		all = append(all, c)
	}
	return all
}

func (r *review) checkJobConstraints() {
	count := 0
	for _, group := range r.groups() {
		count += r.together(group)
	}
	r.checkConstraints(r.job, count)
}

func (r *review) checkGroupConstraints(group block) {
	r.checkConstraints(group, r.together(group))
	for _, task := range group.all("task") {
		r.checkConstraints(task, 0)
	}
}

// checkConstraints takes the number of allocations that they hold for.
func (r *review) checkConstraints(part block, count int) {
	for _, c := range constraintsOf(part) {
		values, known := r.attribute(c.attribute)
		switch {
		case c.operator == "distinct_hosts":
			if (c.value == "" || c.value == "true") && count > r.Clients {
				r.refuse(c.line, fmt.Sprintf("asks for distinct hosts for %d allocations, and %s", count, r.clients()), "lower the count, raise clients.count, or use spread")
			}
		case !known:
		case c.operator == "distinct_property" && len(values) > 0:
			limit, err := strconv.Atoi(cmp.Or(c.value, "1"))
			if room := limit * min(len(values), r.Clients); err == nil && count > room {
				r.refuse(c.line, fmt.Sprintf("asks for distinct values of %s for %d allocations, and the clients have room for %d", c.attribute, count, room), "lower the count, or use spread")
			}
		case c.operator == "distinct_property" || !r.mayMeet(c, values):
			r.unmet(c, values)
		}
	}
}

func (r *review) unmet(c constraint, values []string) {
	what := fmt.Sprintf("has the constraint %s, which no client meets: ", strings.TrimSpace(c.attribute+" "+c.operator+" "+c.value))
	switch {
	case strings.HasPrefix(c.attribute, "${meta."):
		r.warn(c.line, what+"they have no meta", "remove it, or run `nomad node meta apply` on each new client")
	case !strings.HasPrefix(c.attribute, "${"):
		r.refuse(c.line, what+"its attribute is plain text", `write it like "${attr.kernel.name}"`)
	case !strings.HasPrefix(c.attribute, "${attr.") && !strings.HasPrefix(c.attribute, "${node."):
		r.refuse(c.line, what+"Nomad knows no such attribute", "write "+strings.Replace(c.attribute, "${", "${attr.", 1))
	case len(values) == 0 || values[0] == "":
		r.refuse(c.line, what+"they do not set it", "remove it")
	default:
		r.refuse(c.line, what+"theirs is "+strings.Join(values, " or "), "correct or remove it, or change the clients")
	}
}

func (r *review) mayMeet(c constraint, values []string) bool {
	wanted, known := r.attribute(c.value)
	switch {
	case c.operator == "is_set":
		return len(values) > 0
	case c.operator == "is_not_set":
		return len(values) == 0
	case c.operator == Computed || !known || len(wanted) != 1:
		return true
	case len(values) == 0:
		return c.operator == "!=" || c.operator == "not"
	}
	return slices.ContainsFunc(values, func(value string) bool { return holds(value, c.operator, wanted[0]) })
}

// holds is true too for what it cannot judge.
func holds(value, operator, wanted string) bool {
	members := func(set string) []string { return strings.Split(strings.ReplaceAll(set, " ", ""), ",") }
	has := func(member string) bool { return slices.Contains(members(value), member) }
	switch operator {
	case "=", "==", "is":
		return value == wanted
	case "!=", "not":
		return value != wanted
	case "<", "<=", ">", ">=":
		order := compare(value, wanted)
		return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2
	case "regexp":
		matches, err := regexp.MatchString(wanted, value)
		return matches || err != nil
	case "set_contains", "set_contains_all":
		return !slices.ContainsFunc(members(wanted), func(member string) bool { return !has(member) })
	case "set_contains_any":
		return slices.ContainsFunc(members(wanted), has)
	case "version", "semver":
		running, err := version.NewVersion(value)
		allowed, wantedErr := version.NewConstraint(wanted)
		return err != nil || wantedErr != nil || allowed.Check(running)
	default:
		return true
	}
}

// compare orders numbers as numbers, and all else as text.
func compare(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil {
		return strings.Compare(a, b)
	}
	return cmp.Compare(x, y)
}
