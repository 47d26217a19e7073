package gateway

import (
	"maps"
	"slices"
	"strings"
)

// cacheRule has the names of ECR's JSON protocol.
type cacheRule struct {
	Prefix         string `json:"ecrRepositoryPrefix"`
	Upstream       string `json:"upstreamRegistryUrl"`
	UpstreamPrefix string `json:"upstreamRepositoryPrefix,omitempty"`
	Credential     string `json:"credentialArn,omitempty"`
	Role           string `json:"customRoleArn,omitempty"`
	Registry       string `json:"registryId"`
}

type cacheRuleQuery struct {
	Prefixes []string `json:"ecrRepositoryPrefixes"`
}

// cacheRules are ECR's pull-through cache rules by their prefixes, which moto lacks.
type cacheRules map[string]cacheRule

func cacheRulePatches(account string) patches {
	rules := cacheRules{}
	return patches{
		{"ecr", "CreatePullThroughCacheRule"}: typed(func(rule *cacheRule) (*cacheRule, *refusal) {
			rule.Registry = account
			return rule, rules.create(*rule)
		}),
		{"ecr", "DescribePullThroughCacheRules"}: typed(rules.describe),
		{"ecr", "DeletePullThroughCacheRule"}: typed(func(in *cacheRule) (cacheRule, *refusal) {
			rule, refused := rules.find(in.Prefix)
			delete(rules, in.Prefix)
			return rule, refused
		}),
	}
}

func (r cacheRules) create(rule cacheRule) *refusal {
	if _, exists := r[rule.Prefix]; exists {
		return &refusal{"PullThroughCacheRuleAlreadyExistsException", "A pull through cache rule with the prefix " + rule.Prefix + " already exists"}
	}
	if rule.Credential != "" && !strings.Contains(rule.Credential, ":secret:ecr-pullthroughcache/") {
		return &refusal{"ValidationException", "The name of the secret " + rule.Credential + " must begin with ecr-pullthroughcache/"}
	}
	r[rule.Prefix] = rule
	return nil
}

func (r cacheRules) find(prefix string) (cacheRule, *refusal) {
	if rule, exists := r[prefix]; exists {
		return rule, nil
	}
	return cacheRule{}, &refusal{"PullThroughCacheRuleNotFoundException", "No pull through cache rule has the prefix " + prefix}
}

func (r cacheRules) describe(in *cacheRuleQuery) (map[string][]cacheRule, *refusal) {
	if len(in.Prefixes) == 0 {
		in.Prefixes = slices.Sorted(maps.Keys(r))
	}
	found := []cacheRule{}
	for _, prefix := range in.Prefixes {
		rule, refused := r.find(prefix)
		if refused != nil {
			return nil, refused
		}
		found = append(found, rule)
	}
	return map[string][]cacheRule{"pullThroughCacheRules": found}, nil
}
