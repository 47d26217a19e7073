package eks

import (
	"maps"
	"net/http"
)

// tagged is the part that every resource with tags shares.
type tagged struct {
	Tags map[string]string `json:"tags,omitempty"`
}

func (s *Service) routeTags() {
	route(s, "GET /tags/{arn}", "", func(r *http.Request, _ none) (*tagged, error) {
		return s.tagsOf(r.PathValue("arn"))
	})
	route(s, "POST /tags/{arn}", "", func(r *http.Request, in tagged) (none, error) {
		resource, err := s.tagsOf(r.PathValue("arn"))
		if err == nil {
			resource.Tags = merged(resource.Tags, in.Tags, nil)
		}
		return none{}, err
	})
	route(s, "DELETE /tags/{arn}", "", func(r *http.Request, _ none) (none, error) {
		resource, err := s.tagsOf(r.PathValue("arn"))
		if err == nil {
			resource.Tags = merged(resource.Tags, nil, r.URL.Query()["tagKeys"])
		}
		return none{}, err
	})
}

func (s *Service) tagsOf(arn string) (*tagged, error) {
	byARN := map[string]*tagged{}
	for _, c := range s.clusters {
		byARN[c.ARN] = &c.tagged
		for _, group := range c.nodeGroups {
			byARN[group.ARN] = &group.tagged
		}
		for _, a := range c.addons {
			byARN[a.ARN] = &a.tagged
		}
		for _, entry := range c.accessEntries {
			byARN[entry.ARN] = &entry.tagged
		}
		for _, profile := range c.fargateProfiles {
			byARN[profile.ARN] = &profile.tagged
		}
		for _, one := range c.capabilities {
			byARN[one.ARN] = &one.tagged
		}
		for _, provider := range c.identityProviders {
			byARN[provider.ARN] = &provider.tagged
		}
		for _, a := range c.associations {
			byARN[a.ARN] = &a.tagged
		}
	}
	return find(byARN, "resource", arn)
}

func merged(base, added map[string]string, removed []string) map[string]string {
	result := map[string]string{}
	maps.Copy(result, base)
	maps.Copy(result, added)
	for _, key := range removed {
		delete(result, key)
	}
	return result
}
