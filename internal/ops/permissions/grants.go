package permissions

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// grants collects what the stacks need.
type grants struct {
	partition, region string
	// account is * if the configuration names none.
	account     string
	read, write scoped
}

// scoped holds sets of actions, by where they apply.
type scoped map[scope]map[string]bool

// scope is a resource, and at most one condition.
type scope struct{ resource, key, value string }

func (s scoped) within(at scope, text string) {
	for _, action := range actions(text) {
		if s[at] == nil {
			s[at] = map[string]bool{}
		}
		s[at][action] = true
	}
}

func (s scoped) on(text, resource string) { s.within(scope{resource: resource}, text) }

// through allows the use of any key whose own policy agrees, but only by way of a service.
func (s scoped) through(text, service string) {
	s.within(scope{"*", "kms:ViaService", service + ".*.amazonaws.com*"}, text)
}

func (g *grants) add(n need) {
	g.read.on(n.read, "*")
	g.write.on(n.write, "*")
	for _, service := range strings.Fields(n.passes) {
		g.write.within(scope{"*", "iam:PassedToService", service + ".amazonaws.com*"}, "iam:PassRole") // in China it ends in .cn
	}
	for _, service := range strings.Fields(n.links) {
		g.write.within(scope{"*", "iam:AWSServiceName", service + ".amazonaws.com"}, "iam:CreateServiceLinkedRole")
	}
}

func (g *grants) arn(service, region, account, resource string) string {
	return strings.Join([]string{"arn", g.partition, service, region, account, resource}, ":")
}

// own names a resource in the platform's account and region.
func (g *grants) own(service, resource string) string {
	return g.arn(service, g.region, g.account, resource)
}

// bucketOf names the bucket that a block is, or belongs to.
func (g *grants) bucketOf(b *tfmodel.Block) string {
	if prefix := b.Get("bucket_prefix"); !prefix.Absent() {
		return g.arn("s3", "", "", prefix.With("*")+"*")
	}
	return g.bucketAt(b.Get("bucket"))
}

// bucketAt takes a bucket's name, or a URL within it.
func (g *grants) bucketAt(place tfmodel.Value) string {
	for _, mentioned := range place.Mentions() {
		if strings.HasPrefix(mentioned.Type, "aws_s3_bucket") {
			return g.bucketOf(mentioned)
		}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(place.With("*"), "s3://"), "/")
	return g.arn("s3", "", "", name)
}

// statements joins the scopes that have the same actions.
func (s scoped) statements() (all []iampolicy.Statement) {
	order := func(a, b scope) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.resource, b.resource), cmp.Compare(a.value, b.value))
	}
	for _, at := range slices.SortedFunc(maps.Keys(s), order) {
		granted := slices.Sorted(maps.Keys(s[at]))
		i := slices.IndexFunc(all, func(other iampolicy.Statement) bool {
			_, sameKey := other.Condition["StringLike"][at.key]
			return slices.Equal(other.Action, granted) && (sameKey || other.Condition == nil && at.key == "")
		})
		switch {
		case i >= 0 && at.key == "":
			all[i].Resource = append(all[i].Resource, at.resource)
		case i >= 0:
			all[i].Condition["StringLike"][at.key] = append(all[i].Condition["StringLike"][at.key], at.value)
		case at.key == "":
			all = append(all, iampolicy.Statement{Effect: "Allow", Action: granted, Resource: []string{at.resource}})
		default:
			all = append(all, iampolicy.Statement{
				Effect: "Allow", Action: granted, Resource: []string{at.resource}, Condition: iampolicy.If("StringLike", at.key, at.value),
			})
		}
	}
	return all
}
