package constructs

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// FargateProfileOptions are an entry of `fargateProfiles` in drydock.yaml.
type FargateProfileOptions struct {
	// Selectors are one to five ways to select pods. A pod that matches any runs on Fargate, and never on a node. Required.
	Selectors []FargateSelector `yaml:"selectors"`
	// Zones are the zones that the pods run in, in the private subnets or in those of `network.podCidr`. Default: all of the network's.
	Zones []string `yaml:"zones"`
	// Tags are AWS tags for the profile, and not for its pods.
	Tags map[string]string `yaml:"tags"`
	// Permissions are added to the pod execution role, which pulls images and sends logs. Containers cannot use it.
	Permissions `yaml:",inline"`
	// RoleArn is the pod execution role, used as it is. Default: a new role.
	RoleArn string `yaml:"roleArn"`
}

// FargateSelector is an item of a profile's `selectors`. In its texts * stands for any characters, and ? for one.
type FargateSelector struct {
	// Namespace is the namespace whose pods match. Required.
	Namespace string `yaml:"namespace"`
	// Labels are up to five Kubernetes labels, all of which a pod must have. Default: every pod of the namespace matches.
	Labels map[string]string `yaml:"labels"`
}

var (
	// EKS allows 100 characters, and a suffix is added.
	fargateProfileName = check.NewFormat(`[A-Za-z0-9][\w-]{0,62}`, "a valid name for a profile", "use up to 63 letters, digits, - and _")
	withoutWildcards   = strings.NewReplacer("*", "x", "?", "x")
)

// WithDefaults returns the options with every default filled in for a profile in vpc.
func (o FargateProfileOptions) WithDefaults(vpc Vpc) FargateProfileOptions {
	if len(o.Zones) == 0 {
		o.Zones = vpc.zonesWith(PrivateSubnets)
	}
	return o
}

// Validate reports what is wrong with the options for the named profile in vpc.
func (o FargateProfileOptions) Validate(name string, vpc Vpc) fault.List {
	const most = 5
	var faults fault.List
	fargateProfileName.Require(&faults, nil, name)
	if strings.HasPrefix(name+"-", "eks-") {
		faults.Add(nil, name, "would start the profile's name with eks-, which is reserved", "choose another name")
	}
	if count := len(o.Selectors); count == 0 || count > most {
		faults.Add(fault.At("selectors"), "", fmt.Sprintf("lists %d", count), "list 1 to 5, such as [{namespace: apps}], or add a profile")
	}
	for i, selector := range o.Selectors {
		faults.Nest(fault.At("selectors", fault.Index(i)), selector.validate())
	}
	if len(o.Zones) == 0 || len(vpc.zonesWith(PrivateSubnets)) == 0 {
		vpc.checkZone(&faults, fault.At("zones"), "")
	} else {
		vpc.checkPlacement(&faults, PrivateSubnets, o.Zones)
	}
	check.Tags(&faults, fault.At("tags"), o.Tags)
	o.check(&faults)
	check.RoleArn.Check(&faults, fault.At("roleArn"), o.RoleArn)
	if o.RoleArn != "" && !o.isEmpty() {
		faults.Add(fault.At("roleArn"), o.RoleArn, "is used as it is, so policies and allow cannot be added",
			"grant them where that role is managed")
	}
	return faults
}

func (s FargateSelector) validate() (faults fault.List) {
	const mostLabels = 5
	checkPattern := func(path fault.Path, format check.Format, text string) {
		if !format.Matches(withoutWildcards.Replace(text)) {
			format.Require(&faults, path, text)
		}
	}
	checkPattern(fault.At("namespace"), check.Namespace, s.Namespace)
	if len(s.Labels) > mostLabels {
		faults.Add(fault.At("labels"), "", "has more than the five that Fargate allows", "remove some")
	}
	for _, key := range slices.Sorted(maps.Keys(s.Labels)) {
		checkPattern(fault.At("labels", key), check.LabelKey, key)
		checkPattern(fault.At("labels", key), check.LabelValue, s.Labels[key])
	}
	return faults
}

// Selects reports whether the profile takes a pod that has these labels and no others.
func (o FargateProfileOptions) Selects(namespace string, labels map[string]string) bool {
	return slices.ContainsFunc(o.Selectors, func(s FargateSelector) bool {
		for key, value := range s.Labels {
			matches := func(own string) bool { return fitsWildcards(key, own) && fitsWildcards(value, labels[own]) }
			if !slices.ContainsFunc(sortedKeys(labels), matches) {
				return false
			}
		}
		return fitsWildcards(s.Namespace, namespace)
	})
}

// MaySelect reports whether the profile takes any pod of a namespace.
func (o FargateProfileOptions) MaySelect(namespace string) bool {
	return slices.ContainsFunc(o.Selectors, func(s FargateSelector) bool { return fitsWildcards(s.Namespace, namespace) })
}

// SelectsCoredns reports whether the profile takes the pods of EKS's coredns add-on.
func (o FargateProfileOptions) SelectsCoredns() bool {
	return o.Selects("kube-system", map[string]string{"k8s-app": "kube-dns", "eks.amazonaws.com/component": "coredns"})
}

// fitsWildcards lets a wildcard stand for the / of a label's key too.
func fitsWildcards(pattern, text string) bool {
	matches, _ := path.Match(strings.ReplaceAll(pattern, "/", "|"), strings.ReplaceAll(text, "/", "|")) // a malformed one matches nothing
	return matches
}
