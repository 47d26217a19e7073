package eks

import (
	"net/http"
	"slices"
)

type fargateProfileSpec struct {
	tagged
	Name      string   `json:"fargateProfileName"`
	Role      string   `json:"podExecutionRoleArn"`
	Subnets   []string `json:"subnets"`
	Selectors []struct {
		Namespace string            `json:"namespace"`
		Labels    map[string]string `json:"labels,omitempty"`
	} `json:"selectors"`
}

type fargateProfile struct {
	fargateProfileSpec
	ARN         string `json:"fargateProfileArn"`
	ClusterName string `json:"clusterName"`
	Status      string `json:"status"`
	CreatedAt   int64  `json:"createdAt"`
}

func (c *cluster) fargateProfile(r *http.Request, _ none) (*fargateProfile, error) {
	return find(c.fargateProfiles, "Fargate Profile", r.PathValue("profile"))
}

func (p *fargateProfile) holderName() string {
	return "Fargate profile " + p.ClusterName + "/" + p.Name
}

func (s *Service) routeFargate() {
	const all, one = "/fargate-profiles", "/fargate-profiles/{profile}"
	routeIn(s, "POST", all, "fargateProfile", s.createFargateProfile)
	routeIn(s, "GET", all, "fargateProfileNames", func(c *cluster, _ *http.Request, _ none) ([]string, error) {
		return names(c.fargateProfiles), nil
	})
	routeIn(s, "GET", one, "fargateProfile", (*cluster).fargateProfile)
	routeIn(s, "DELETE", one, "fargateProfile", func(c *cluster, r *http.Request, _ none) (*fargateProfile, error) {
		profile, err := c.fargateProfile(r, none{})
		if err == nil {
			delete(c.fargateProfiles, profile.Name)
			s.account.Release(profile.holderName())
			profile.Status = "DELETING"
		}
		return profile, err
	})
}

func (s *Service) createFargateProfile(c *cluster, r *http.Request, spec fargateProfileSpec) (*fargateProfile, error) {
	const mostSelectors = 5
	if _, exists := c.fargateProfiles[spec.Name]; exists {
		return nil, inUse("A Fargate Profile already exists with this name in this cluster.")
	}
	if len(spec.Selectors) == 0 || len(spec.Selectors) > mostSelectors {
		return nil, invalidParameter("A Fargate Profile needs from one to %d selectors, and has %d", mostSelectors, len(spec.Selectors))
	}
	// EKS's words begin "Misconfigured PodExecutionRole Trust Policy", at which the provider tries again for two minutes.
	if err := s.account.CheckServiceRole(r.Context(), spec.Role, "eks-fargate-pods", "sts:AssumeRole"); err != nil {
		return nil, invalidParameter("The pod execution role cannot be assumed: %v", err)
	}
	if len(spec.Subnets) == 0 {
		spec.Subnets = c.VPC.SubnetIDs
	}
	public, err := s.account.PublicSubnets(r.Context(), c.VPC.VPCID)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(spec.Subnets, func(subnet string) bool { return slices.Contains(public, subnet) }); i >= 0 {
		return nil, invalidParameter("Subnet %s provided in Fargate Profile is not a private subnet", spec.Subnets[i])
	}
	profile := &fargateProfile{
		fargateProfileSpec: spec,
		ARN:                s.place.ARN("eks", "fargateprofile/"+c.Name+"/"+spec.Name+"/"+newID()),
		ClusterName:        c.Name,
		Status:             statusActive,
		CreatedAt:          now(),
	}
	c.fargateProfiles[spec.Name] = profile
	s.account.Occupy(profile.holderName(), spec.Subnets...)
	_, _ = s.createAccessEntry(c, accessEntrySpec{Principal: spec.Role, Type: "FARGATE_LINUX"}) // unless it has one, or the mode has none
	return profile, nil
}
