package eks

import (
	"net/http"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

func (s *Service) routeInsights() {
	routeIn(s, "POST", "/insights", "insights", func(*cluster, *http.Request, none) ([]none, error) {
		s.ledger.Add(unjudged.Addon, "whether anything calls an API that the new version of Kubernetes removes, which EKS learns from its audit log")
		return []none{}, nil
	})
}
