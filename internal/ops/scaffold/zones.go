package scaffold

import "github.com/drydock/drydock/internal/input/check"

// unusualZones are the regions where the first three ids are not all open to every account and to EKS.
var unusualZones = map[string][]string{
	"us-east-1":      {"1", "2", "4"},
	"us-west-1":      {"1", "3"},
	"ca-central-1":   {"1", "2", "4"},
	"ap-northeast-1": {"1", "2", "4"},
	"cn-north-1":     {"1", "2", "4"},
}

// Zones chooses the region's zones by id, since a name means another zone in each account.
func (p Project) Zones() []string {
	code := check.RegionCode(p.Region)
	if code == "" {
		return []string{p.Region + "a", p.Region + "b"}
	}
	numbers, unusual := unusualZones[p.Region]
	if !unusual {
		numbers = []string{"1", "2", "3"}
	}
	zones := make([]string, len(numbers))
	for i, number := range numbers {
		zones[i] = code + "-az" + number
	}
	return zones
}
