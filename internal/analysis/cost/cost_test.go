package cost_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/drydock/drydock/internal/analysis/cost"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

var newYear = time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)

func estimate(t *testing.T, output synth.Output, day time.Time) cost.Estimate {
	t.Helper()
	model, err := tfmodel.Load(output.Dir)
	synth.Must(t, err)
	return cost.Of(cost.Wanted(model), cost.Listed, upstream.PricesRegion, day)
}

// AWS's published prices for us-east-1, for a month of 730 hours. They are typed here, and not read from the table.
const (
	controlPlane = 0.10 * 730
	natGateway   = 0.045 * 730
	address      = 0.005 * 730
	endpoint     = 0.01 * 730
	key          = 1.00
	secret       = 0.40
	gp3GiB       = 0.08
	m7iLarge     = 0.1008 * 730
	g6e12xlarge  = 10.49264 * 730
)

func requireTotal(t *testing.T, e cost.Estimate, least, most float64) {
	t.Helper()
	const rounding = 0.03
	if math.Abs(e.Total.Least-least) > rounding || math.Abs(e.Total.Most-most) > rounding {
		t.Errorf("want %.2f to %.2f, and got:\n%s", least, most, e)
	}
}

func requireTexts(t *testing.T, got fmt.Stringer, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(got.String()), " "), text) {
			t.Errorf("%q is not in:\n%s", text, got)
		}
	}
}

func TestExamplesAgreeWithThePublishedPrices(t *testing.T) {
	const node = m7iLarge + 50*gp3GiB
	const sealed = 10*2*endpoint + controlPlane + key + 2*node + 2*(g6e12xlarge+100*gp3GiB)
	for name, want := range map[string]cost.Range{
		"01-eks":       {Least: natGateway + address + controlPlane + key + 2*node, Most: natGateway + address + controlPlane + key + 4*node},
		"05-nomad-efs": {Least: natGateway + address + 3*secret + 5*node, Most: natGateway + address + 3*secret + 5*node},
		"06-private":   {Least: sealed, Most: sealed},
	} {
		e := estimate(t, synth.Example(t, name), newYear)
		if requireTotal(t, e, want.Least, want.Most); len(e.Unpriced) > 0 {
			t.Errorf("%s has no price for %v", name, e.Unpriced)
		}
	}
}

func TestSurprisesAreWarnedOf(t *testing.T) {
	requireTexts(t, estimate(t, synth.Example(t, "06-private"), newYear), "20 times in all. That is $146.00", "2 × g6e.12xlarge, with accelerators")
	cluster := synth.Example(t, "01-eks")
	if e := estimate(t, cluster, newYear); len(e.Warnings) > 0 {
		t.Errorf("got %v", e.Warnings)
	}
	requireTexts(t, estimate(t, cluster, newYear.AddDate(0, 6, 0)), "1.36 leaves standard support on 2027-08-02")
	later := estimate(t, cluster, newYear.AddDate(1, 0, 0))
	requireTexts(t, later, "extended support of 1.36 $365.00", "adds $365.00 a month")
	difference := cost.Between(estimate(t, cluster, newYear), later)
	if line := difference.Lines()[0]; line != "$630.67 to $785.84 a month, which is +$365.00 at least and +$365.00 at most" {
		t.Errorf("got %s", line)
	}
}

func TestWhatHasNoPriceIsNotNothing(t *testing.T) {
	e := estimate(t, synth.Platform(t, `name: demo
region: us-west-2
network: {zones: [us-west-2a, us-west-2b], nat: none}
cluster: {version: "1.36"}
nodeGroups:
  fast: {instanceTypes: [m7i.large], min: 1, max: 1, subnets: public, diskIops: 4000, diskThroughputMiBps: 225}
  mixed: {selfManaged: true, instanceTypes: [m7i.large], subnets: public, spot: true, onDemandBase: 1, onDemandPercent: 25, min: 3, max: 4}
  windows: {os: windows, instanceTypes: [m7i.large], subnets: public, min: 1, max: 1}
`), newYear)
	const node, fixed = 50*gp3GiB + address, controlPlane + key + 1000*0.005 + 100*0.04
	requireTotal(t, e, fixed+5*node+3*m7iLarge, fixed+6*node+5*m7iLarge)
	requireTexts(t, e, "not known here: nodeGroups.windows: 1 × m7i.large with Windows", "$147.17 + Spot", "total without what has no price")
}

// A type that Drydock makes is priced, billed by use, or known to be free.
func TestEveryTypeIsAccountedFor(t *testing.T) {
	for _, name := range synth.Examples(t) {
		for _, item := range estimate(t, synth.Example(t, name), newYear).Unpriced {
			if strings.HasPrefix(item.What, "aws_") {
				t.Errorf("%s: nothing is known of %s", name, item.What)
			}
		}
	}
}
