// Package place finds where in drydock.yaml a resource comes from. It goes by the
// address alone, since that is all that is left of an entry which has been removed.
package place

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// cdktf joins a construct's path with _, and appends a digest of it.
var digest = regexp.MustCompile(`_[0-9A-F]{8}$`)

// leaf is the last part of a path. Only those named after a policy or a tag may hold a _.
const leaf = `_(?:policy-.*|tag-.*|[^_]+)$`

type rule struct {
	name  *regexp.Regexp
	place string
}

func of(name, place string) rule { return rule{regexp.MustCompile("^" + name), place} }

// The first that matches decides.
var rules = slices.Concat(sectionRules, addonRules())

var sectionRules = []rule{
	of(`(charts|manifests|namespaces|identities)_(.+?)`+leaf, "$1.$2"),
	of(`(?:self-)?managed_(.+?)`+leaf, "nodeGroups.$1"),
	of(`fargate_(.+?)`+leaf, "fargateProfiles.$1"),
	of(`fargate-logs_`, "fargateLogs"),
	of(`node-pools_([^_]+)_`, "nodePools.$1"),
	of(`(?:eks_)?auto-mode_`, "cluster.autoMode"),
	of(`eks_access_(.+?)`+leaf, "cluster.access.$1"),
	of(`eks_deployer_`, "cluster.access"),
	of(`guard_`, "protect"),
	of(`keep-volumes$`, "protect"),
	of(`aws-auth_`, "cluster.nodeAuth"),
	of(`network_flow-logs`, "network.flowLogs"),
	of(`network_endpoint`, "network.endpoints"),
	of(`network_nat-`, "network.nat"),
	of(`lustre_repositories_(.+?)`+leaf, "lustre.repositories.$1"),
	of(`lustre_claims_`, "lustre.claims"),
	of(`lustre-([^_]+)_claims_`, "lustreFileSystems.$1.claims"),
	of(`lustre-([^_]+)_`, "lustreFileSystems.$1"),
	of(`training-sample_`, "hyperpod.sample"),
	of(`efs-class_`, "efs"),
	of(`efs_volume-(.+)`, "nomad.efs.volumes.$1"),
	of(`nomad_(servers|clients|ingress|backups)_`, "nomad.$1"),
	of(`nomad_pools_(.+?)`+leaf, "nomad.nodePools.$1"),
}

func addonRules() (rules []rule) {
	for _, d := range addon.All() {
		rules = append(rules, of(regexp.QuoteMeta(cmp.Or(d.ID, "eks_"+d.EksName))+"_", strings.Join(d.Path, ".")))
	}
	return rules
}

var otherEksAddon = of(`eks_(.+?)`+leaf, "addons.eks.$1")

// sections are those of the stacks that are named otherwise.
var sections = map[string]string{"efs": "nomad.efs", "cluster-efs": "efs", "nodes": "nodeGroups", "volumes": "lustre", "nomad-backups": "nomad.backups"}

// Imported reports whether an address is an entry of imports.yaml, which alone have no digest.
func Imported(address string) bool {
	return strings.HasPrefix(address, "aws_") && !digest.MatchString(address)
}

// Of returns the place of a resource in a stack, such as charts.db.
func Of(stack, address string) string {
	if strings.HasPrefix(address, "module.") {
		return "modules." + stack
	}
	if Imported(address) {
		return "imports." + address
	}
	if name, isFurther := strings.CutPrefix(stack, stackgraph.LustrePrefix); isFurther {
		place := Of(stackgraph.Lustre, address)
		if rest, inSection := strings.CutPrefix(place, "lustre"); inSection {
			return "lustreFileSystems." + name + rest
		}
		return place
	}
	_, name, _ := strings.Cut(digest.ReplaceAllString(address, ""), ".")
	name = unabridged(name, digest.FindString(address))
	for _, r := range rules {
		if place, found := r.apply(name); found {
			return place
		}
	}
	if place, found := otherEksAddon.apply(name); found && stack == "addons" {
		return place
	}
	if section, differs := sections[stack]; differs {
		return section
	}
	return stack
}

func (r rule) apply(name string) (place string, found bool) {
	match := r.name.FindStringSubmatchIndex(name)
	if match == nil {
		return "", false
	}
	return string(r.name.ExpandString(nil, r.place, name, match)), true
}

// Within reports whether a place is the other, or lies inside it.
func Within(place, other string) bool { return place == other || strings.HasPrefix(place, other+".") }
