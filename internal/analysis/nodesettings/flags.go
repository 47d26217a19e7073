package nodesettings

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/suggest"
)

// optionOfFlag gives the names in KubeletConfiguration of the flags that are checked together.
var optionOfFlag = map[string]string{
	"max-pods": "maxPods", "kube-reserved": "kubeReserved", "system-reserved": "systemReserved", "feature-gates": "featureGates",
	"eviction-hard": "evictionHard", "eviction-soft": "evictionSoft", "eviction-soft-grace-period": "evictionSoftGracePeriod",
	"image-gc-high-threshold": "imageGCHighThresholdPercent", "image-gc-low-threshold": "imageGCLowThresholdPercent",
	"container-log-max-files": "containerLogMaxFiles", "container-log-max-size": "containerLogMaxSize",
	"cpu-manager-policy": "cpuManagerPolicy", "topology-manager-policy": "topologyManagerPolicy", "topology-manager-scope": "topologyManagerScope",
	"memory-manager-policy": "memoryManagerPolicy", "reserved-memory": "reservedMemory", "reserved-cpus": "reservedSystemCPUs",
	"system-reserved-cgroup": "systemReservedCgroup", "kube-reserved-cgroup": "kubeReservedCgroup", "cgroup-driver": "cgroupDriver",
	"registry-qps": "registryPullQPS", "registry-burst": "registryBurst", "serialize-image-pulls": "serializeImagePulls",
}

var flagFormats = map[string]shape.Format{"Int32": shape.IntegerText, "Int64": shape.IntegerText, "Bool": shape.BooleanText, "Duration": shape.Duration}

var (
	word     = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	unquoted = strings.NewReplacer(`"`, "", "'", "")
)

// readFlags reads the words that systemd makes of the list, which nodeadm joins with spaces.
func (s *Settings) readFlags(path fault.Path, items []any) {
	var words []string
	for _, item := range items {
		text, known := item.(string)
		if !known {
			return // it may be the value of the flag before it
		}
		words = append(words, word.FindAllString(text, -1)...)
	}
	for len(words) > 0 {
		written := words[0]
		name, value, hasValue := strings.Cut(unquoted.Replace(written), "=")
		name, words = strings.ReplaceAll(strings.TrimLeft(name, "-"), "_", "-"), words[1:]
		flag, known := upstream.KubeletFlagOf(name)
		if !hasValue && flag.Value != "Bool" && len(words) > 0 && !strings.HasPrefix(words[0], "-") {
			value, hasValue, words = unquoted.Replace(words[0]), true, words[1:]
		}
		switch {
		case !strings.HasPrefix(unquoted.Replace(written), "--") && name != "v":
			s.Faults.Add(path, written, "is not a flag of the form --name=value", "begin it with two dashes, and put no space in its value")
		case !known:
			s.unknownFlag(path, "--"+name)
		case !s.has(flag.Span):
			s.Faults.Add(path, "--"+name, spanOf(flag.Span), "remove it")
		case !hasValue && flag.Value != "Bool":
			s.Faults.Add(path, written, "has no value", "write --"+name+"=VALUE")
		case hasValue:
			s.readFlag(path, name, flag, value)
		}
	}
}

func (s *Settings) unknownFlag(path fault.Path, flag string) {
	remedy := "remove it, or give it under spec.kubelet.config if it is an option of KubeletConfiguration"
	if closest, found := suggest.Closest(flag, upstream.KubeletFlagNames()); found {
		remedy = "did you mean --" + closest + "?"
	}
	// The kubelet takes no new flags, since its options have moved to its file.
	s.Faults.Warn(path, flag, "is no flag of any kubelet that Drydock knows, and an unknown one stops it", remedy)
}

func (s *Settings) has(span upstream.Span) bool {
	if s.node.Minor == 0 {
		return span.Until == 0 || span.Until >= eksfacts.OldestMinor
	}
	return span.Has(s.node.Minor)
}

func spanOf(span upstream.Span) string {
	if span.Until != 0 {
		return fmt.Sprintf("was last in Kubernetes 1.%d", span.Until)
	}
	return fmt.Sprintf("came with Kubernetes 1.%d", span.Since)
}

func (s *Settings) readFlag(path fault.Path, name string, flag upstream.KubeletFlag, value string) {
	path = append(slices.Clone(path), "--"+name)
	s.compare(path, &shape.Shape{Format: flagFormats[flag.Value]}, value, "")
	var plain any = value
	switch field := upstream.KubeletConfiguration.Shape().Fields[optionOfFlag[name]]; {
	case name == "node-labels":
		labels := pairs(value)
		for _, key := range sortedKeys(labels) {
			s.checkLabel(path, key, fmt.Sprint(labels[key]))
		}
	case name == "register-with-taints":
		s.checkTaints(path, value)
	case field == nil:
	case field.Others != nil:
		plain = pairs(value)
	case flag.Value == "Bool":
		plain, _ = strconv.ParseBool(value) // compare has reported what is no truth
	}
	if option := optionOfFlag[name]; option != "" {
		s.set(option, path, plain)
	}
}

func (s *Settings) set(name string, path fault.Path, value any) {
	if text, isText := value.(string); isText && name == "maxPods" {
		value, _ = strconv.ParseFloat(text, 64) // compare has reported what is no number
	}
	s.kubelet[name] = option{path, value}
}

// pairs reads a=1,b=2, and the eviction flags' a<1,b<2.
func pairs(list string) map[string]any {
	found := map[string]any{}
	for pair := range strings.SplitSeq(list, ",") {
		if key, value, _ := strings.Cut(strings.Replace(pair, "<", "=", 1), "="); key != "" {
			found[key] = value
		}
	}
	return found
}

var taintEffects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

func (s *Settings) checkTaints(path fault.Path, list string) {
	for taint := range strings.SplitSeq(list, ",") {
		keyAndValue, effect, _ := strings.Cut(taint, ":")
		key, value, _ := strings.Cut(keyAndValue, "=")
		if list != "" && (!check.LabelKey.Matches(key) || value != "" && !check.LabelValue.Matches(value) || !slices.Contains(taintEffects, effect)) {
			s.Faults.Add(path, taint, "is not a taint", "write key=value:NoSchedule; the effects are "+strings.Join(taintEffects, ", "))
		}
	}
}

var (
	kubernetesLabel = regexp.MustCompile(`^([^/]*\.)?(kubernetes|k8s)\.io/`)
	// kubeletLabel is from k8s.io/kubelet/pkg/apis.
	kubeletLabel = regexp.MustCompile(`^(([^/]*\.)?(node|kubelet)\.kubernetes\.io/.*|kubernetes\.io/(hostname|arch|os)|` +
		`beta\.kubernetes\.io/(instance-type|arch|os)|(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region))$`)
)

func (s *Settings) checkLabel(path fault.Path, key, value string) {
	switch {
	case !check.LabelKey.Matches(key) || value != "" && !check.LabelValue.Matches(value):
		s.Faults.Add(path, key+"="+value, "is not a label", "use up to 63 letters, digits, - _ and . for its name and for its value")
	case kubernetesLabel.MatchString(key) && !kubeletLabel.MatchString(key):
		s.Faults.Add(path, key, "has a prefix that a kubelet may not give itself", "use a prefix of your own, or node.kubernetes.io/")
	}
}
