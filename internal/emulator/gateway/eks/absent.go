package eks

import "net/http"

// routeAbsent lists the parts of a cluster that this EKS cannot create, and so never has.
func (s *Service) routeAbsent() {
	for path, key := range map[string]string{"/fargate-profiles": "fargateProfileNames", "/identity-provider-configs": "identityProviderConfigs"} {
		routeIn(s, "GET", path, key, func(*cluster, *http.Request, none) ([]none, error) { return []none{}, nil })
	}
}
