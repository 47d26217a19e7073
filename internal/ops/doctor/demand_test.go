package doctor

import "testing"

func TestAMixedGroupCountsAgainstBothQuotas(t *testing.T) {
	parts := demand{spot: true, first: 1, most: 12, onDemandBase: 2, onDemandPercent: 25}.byMarket()
	spot, onDemand := parts[0], parts[1]
	if !spot.spot || spot.first != 0 || spot.most != 7 || onDemand.spot || onDemand.first != 1 || onDemand.most != 5 {
		t.Errorf("got %+v", parts)
	}
}
