package nodesettings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/suggest"
)

// checkKubelet follows the kubelet's own validation, in pkg/kubelet/apis/config/validation of k8s.io/kubernetes.
func (s *Settings) checkKubelet() {
	s.checkChoice(s.kubelet["cpuManagerPolicy"], "none", "static", "None", "Static")
	s.checkChoice(s.kubelet["memoryManagerPolicy"], "None", "Static")
	s.checkChoice(s.kubelet["topologyManagerPolicy"], "none", "best-effort", "restricted", "single-numa-node")
	s.checkChoice(s.kubelet["topologyManagerScope"], "container", "pod")
	s.checkChoice(s.kubelet["hairpinMode"], "promiscuous-bridge", "hairpin-veth", "none")
	s.checkChoice(s.kubelet["cgroupDriver"], "systemd", "cgroupfs")
	swap := s.kubelet["memorySwap"]
	s.checkChoice(option{swap.at("swapBehavior"), shape.At(swap.value, "swapBehavior")}, "NoSwap", "LimitedSwap")
	s.compare(s.kubelet["containerLogMaxSize"].path, &shape.Shape{Format: shape.Quantity}, s.kubelet["containerLogMaxSize"].value, "")
	s.checkRanges()
	s.checkOrders()
	s.checkCompanions()
	s.checkFeatureGates()
	s.checkEviction()
	s.checkReservations()
}

func (s *Settings) checkChoice(o option, choices ...string) {
	if text, given := o.value.(string); given && text != "" && !slices.Contains(choices, text) {
		s.Faults.Add(o.path, text, "is not a valid choice", check.Choose(text, choices))
	}
}

// number also reads the text of a flag.
func (o option) number() (float64, bool) {
	number, err := strconv.ParseFloat(fmt.Sprint(o.value), 64)
	return number, err == nil
}

func (o option) seconds() (float64, bool) {
	text, _ := o.value.(string)
	duration, err := time.ParseDuration(text)
	return duration.Seconds(), err == nil
}

var leastOf = map[string]float64{
	"maxPods": 0, "podsPerCore": 0, "registryPullQPS": 0, "registryBurst": 0, "kubeAPIQPS": 0, "kubeAPIBurst": 0, "eventRecordQPS": 0, "eventBurst": 0,
	"imageGCHighThresholdPercent": 0, "imageGCLowThresholdPercent": 0, "containerLogMaxFiles": 2, "containerLogMaxWorkers": 1, "maxParallelImagePulls": 1,
}

func (s *Settings) checkRanges() {
	for _, name := range sortedKeys(leastOf) {
		wanted := shape.Shape{Minimum: new(leastOf[name])}
		if strings.HasSuffix(name, "Percent") {
			wanted.Maximum = new(100.0)
		}
		if number, given := s.kubelet[name].number(); given {
			s.compare(s.kubelet[name].path, &wanted, number, "")
		}
	}
}

// orders are pairs of options of which the first must be the smaller, with the kubelet's defaults.
var orders = []struct {
	low, high               string
	lowDefault, highDefault any
	read                    func(option) (float64, bool)
	mayEqual, zeroIsOff     bool
}{
	{"imageGCLowThresholdPercent", "imageGCHighThresholdPercent", 80, 85, option.number, false, false},
	{"imageMinimumGCAge", "imageMaximumGCAge", "2m", "0s", option.seconds, false, true},
	{"shutdownGracePeriodCriticalPods", "shutdownGracePeriod", "0s", "0s", option.seconds, true, false},
}

func (s *Settings) checkOrders() {
	for _, order := range orders {
		low, high := s.orDefault(order.low, order.lowDefault), s.orDefault(order.high, order.highDefault)
		least, lowKnown := order.read(low)
		most, highKnown := order.read(high)
		switch {
		case !lowKnown || !highKnown || least < most || least == most && order.mayEqual || most == 0 && order.zeroIsOff:
		case low.path != nil:
			s.Faults.Add(low.path, fmt.Sprint(low.value), "is not below "+describe(order.high, high), "lower it, or raise the other")
		case high.path != nil:
			s.Faults.Add(high.path, fmt.Sprint(high.value), "is not above "+describe(order.low, low), "raise it, or set the other lower")
		}
	}
}

func (s *Settings) orDefault(name string, value any) option {
	if given, found := s.kubelet[name]; found {
		return given
	}
	return option{value: value}
}

func describe(name string, o option) string {
	if o.path == nil {
		return fmt.Sprintf("%s, which is %v by default", name, o.value)
	}
	return fmt.Sprintf("%s, which is %v", o.path[len(o.path)-1], o.value)
}

// checkCompanions reports options that need, or exclude, another.
func (s *Settings) checkCompanions() {
	text := func(name string) string { value, _ := s.kubelet[name].value.(string); return value }
	if pulls, _ := s.kubelet["maxParallelImagePulls"].number(); pulls > 1 && s.kubelet["serializeImagePulls"].value == true {
		s.Faults.Add(s.kubelet["maxParallelImagePulls"].path, fmt.Sprint(pulls), "is above 1, while serializeImagePulls is on", "remove serializeImagePulls")
	}
	if text("memoryManagerPolicy") == "Static" && s.kubelet["reservedMemory"].value == nil {
		s.Faults.Add(s.kubelet["memoryManagerPolicy"].path, "Static", "needs reservedMemory", "give it, as the sum of what is reserved and the hard eviction threshold")
	}
	if text("reservedSystemCPUs") != "" && cmp.Or(text("systemReservedCgroup"), text("kubeReservedCgroup")) != "" {
		s.Faults.Warn(s.kubelet["reservedSystemCPUs"].path, text("reservedSystemCPUs"), "cannot go with systemReservedCgroup or kubeReservedCgroup, which nodeadm sets", `set both to ""`)
	}
	if text("cgroupDriver") == "cgroupfs" {
		s.Faults.Warn(s.kubelet["cgroupDriver"].path, "cgroupfs", "is not systemd, which the image's containerd uses", "remove it")
	}
}

func (s *Settings) checkFeatureGates() {
	gates := s.kubelet["featureGates"]
	byName, _ := gates.value.(map[string]any)
	for _, name := range sortedKeys(byName) {
		switch span, known := upstream.FeatureGate(name); {
		case name == "AllAlpha" || name == "AllBeta":
		case !known:
			remedy := "check its spelling"
			if closest, found := suggest.Closest(name, upstream.FeatureGates()); found {
				remedy = "did you mean " + closest + "?"
			}
			s.Faults.Warn(gates.at(name), "", "is no feature gate that Drydock knows, and an unknown one stops the kubelet", remedy)
		case span.Until != 0 && s.node.Minor > span.Until:
			s.Faults.Add(gates.at(name), "", "is a feature gate that "+spanOf(span), "remove it")
		case !s.has(span):
			s.Faults.Warn(gates.at(name), "", "is a feature gate that "+spanOf(span), "remove it, since an unknown one stops the kubelet")
		}
	}
}
