package edits_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

type section = map[string]any

// site is a key of a configuration.
type site struct {
	path   string
	parent section
	key    string
}

func sites(path string, tree section) (all []site) {
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		all = append(all, site{path + key, tree, key})
		if inner, ok := tree[key].(section); ok {
			all = append(all, sites(path+key+".", inner)...)
		}
	}
	return all
}

// moves gives, for each section whose keys are the user's, the settings that take an entry elsewhere.
var moves = map[string][]section{
	"charts":                  {{"namespace": "kube-public"}, {"after": []any{"lustre"}}, {"after": nil}},
	"identities":              {{"namespace": "default"}, {"serviceAccount": "other"}},
	"namespaces":              {{"existing": true}},
	"nodeGroups":              {{"selfManaged": true}, {"selfManaged": false}, {"subnets": "public"}},
	"cluster.access":          {{"principal": "arn:aws:iam::123456789012:role/other"}},
	"nodePools":               {{"subnets": "public"}},
	"fargateProfiles":         {{"policies": []any{"AmazonS3ReadOnlyAccess"}}},
	"hyperpod.instanceGroups": {{"threadsPerCore": 1}},
	"lustre.repositories":     {{"path": "/moved"}, {"bucket": "our-own"}},
	"nomad.efs.volumes":       {{"path": "/moved"}},
}

func (s site) section() string { return strings.TrimSuffix(s.path, "."+s.key) }

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// edit makes one change, such as a person might, and describes it.
func edit(random *rand.Rand, tree section) string {
	all := sites("", tree)
	entries := slices.DeleteFunc(slices.Clone(all), func(s site) bool { return moves[s.section()] == nil || s.path == s.key })
	values := slices.DeleteFunc(slices.Clone(all), func(s site) bool { _, isSection := s.parent[s.key].(section); return isSection })
	entry, value := pick(random, entries), pick(random, values)
	switch random.IntN(8) {
	case 0:
		entry = pick(random, all)
		fallthrough
	case 1:
		delete(entry.parent, entry.key)
		return "remove " + entry.path
	case 2:
		entry.parent[entry.key+"-2"] = entry.parent[entry.key]
		delete(entry.parent, entry.key)
		return "rename " + entry.path
	case 3:
		move := pick(random, moves[entry.section()])
		maps.Copy(entry.parent[entry.key].(section), move)
		return fmt.Sprintf("move %s by %v", entry.path, move)
	case 4:
		value = pick(random, all)
		value.parent[value.key] = pick(random, []any{nil, emptied(value.parent[value.key])})
	default:
		value.parent[value.key] = changed(random, value.parent[value.key])
	}
	return fmt.Sprintf("set %s to %#v", value.path, value.parent[value.key])
}

func emptied(value any) any {
	switch value.(type) {
	case section:
		return section{}
	case []any:
		return []any{}
	default:
		return ""
	}
}

// nearby turns a value into another that is likely to be valid.
var nearby = [][2]string{
	{"1.35", "1.36"}, {"1.35", "1.34"}, {"1.36", "1.35"}, {"10.", "172."}, {"/16", "/17"}, {"az1", "az3"}, {"az2", "az1"}, {"-2a", "-2d"}, {"-2b", "-2a"}, {"-1d", "-1b"},
	{"west-2", "east-2"}, {".large", ".xlarge"}, {".xlarge", ".2xlarge"}, {".8xlarge", ".12xlarge"}, {"small", "medium"}, {"clusterAdmin", "view"},
	{"none", "single"}, {"awsAuth", "accessEntries"}, {"public", "private"}, {"public", "none"}, {"internal", "none"}, {"bottlerocket", "al2023"},
	{"PERSISTENT_2", "PERSISTENT_1"}, {"bursting", "elastic"}, {"755", "700"}, {"NEW", "CHANGED"},
}

func changed(random *rand.Rand, value any) any {
	switch value := value.(type) {
	case bool:
		return !value
	case int:
		return pick(random, []int{value - 1, value + 1, value * 2, value / 2})
	case []any:
		if len(value) == 0 {
			return []any{"NEW"}
		}
		i := random.IntN(len(value))
		other := changed(random, value[i])
		return pick(random, [][]any{
			slices.Concat(value[:i], value[i+1:]), slices.Concat(value[1:], value[:1]), slices.Concat(value, []any{other}), slices.Concat(value[:i], []any{other}, value[i+1:]),
		})
	case string:
		if fitting := slices.DeleteFunc(slices.Clone(nearby), func(pair [2]string) bool { return !strings.Contains(value, pair[0]) }); len(fitting) > 0 {
			pair := pick(random, fitting)
			return strings.Replace(value, pair[0], pair[1], 1)
		}
		return value + "2"
	default:
		return nil
	}
}
