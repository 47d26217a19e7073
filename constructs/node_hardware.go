package constructs

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/suggest"
)

// Architecture is an instance type's processor family.
type Architecture string

// The architectures.
const (
	X86   Architecture = "x86_64"
	Arm64 Architecture = "arm64"
)

// Accelerator is a kind of device that needs its own image and device plugin.
type Accelerator string

// The accelerators.
const (
	Nvidia Accelerator = "nvidia"
	Neuron Accelerator = "neuron"
)

// InstanceFacts describe an instance type.
type InstanceFacts struct {
	// Architecture is the architecture of the type's processor: x86_64 or arm64. Required.
	Architecture Architecture `yaml:"architecture"`
	// Accelerator is the kind of accelerator that the type has: nvidia or neuron. Default: none.
	Accelerator Accelerator `yaml:"accelerator"`
	// Accelerators is how many accelerators the type has. Default: 1 if there is an Accelerator.
	Accelerators int `yaml:"accelerators"`
	// EfaInterfaces is how many Elastic Fabric Adapters the type takes. Default: 0.
	EfaInterfaces int `yaml:"efaInterfaces"`
	// NetworkCards is how many network cards the type has. Default: one for each adapter.
	NetworkCards int `yaml:"networkCards"`
	// MaxPods is how many pods the VPC CNI can address on a node of the type. Default: unknown.
	MaxPods int `yaml:"maxPods"`
}

// Hardware returns the facts of the group's first instance type. Validate
// makes sure that the others agree with it on all that chooses an image.
func (o NodeGroupOptions) Hardware() InstanceFacts {
	if len(o.InstanceTypes) == 0 {
		return InstanceFacts{Architecture: X86}
	}
	facts, _ := o.factsOf(o.InstanceTypes[0])
	return facts
}

var (
	instanceType   = check.NewFormat(`[a-z][a-z0-9-]*\.[a-z0-9-]+`, "an EC2 instance type", "write it like m7i.large")
	gravitonFamily = regexp.MustCompile(`^[a-z]+\d+(g|e-gb)`)
	nvidiaFamily   = regexp.MustCompile(`^(p|g|gr)\d`)
	neuronFamily   = regexp.MustCompile(`^(inf|trn)\d`)
)

// factsOf returns a type's facts, and whether they are known or read off its name.
func (o NodeGroupOptions) factsOf(name string) (InstanceFacts, bool) {
	facts, known := o.InstanceFacts[name]
	if row, listed := instances.Lookup(name); listed && !known {
		facts, known = InstanceFacts{Architecture(row.Architecture), Accelerator(row.Accelerator), row.Accelerators, row.EFAInterfaces, row.NetworkCards, row.MaxPods}, true
		if facts.Accelerator != Nvidia && facts.Accelerator != Neuron {
			facts.Accelerator, facts.Accelerators = "", 0 // no EKS image has drivers for it
		}
	}
	if !known {
		facts.Architecture = X86
		if gravitonFamily.MatchString(name) {
			facts.Architecture = Arm64
		}
		if nvidiaFamily.MatchString(name) {
			facts.Accelerator = Nvidia
		} else if neuronFamily.MatchString(name) {
			facts.Accelerator = Neuron
		}
	}
	if facts.Accelerator != "" {
		facts.Accelerators = cmp.Or(facts.Accelerators, 1)
	}
	facts.NetworkCards = max(facts.NetworkCards, facts.EfaInterfaces, 1)
	return facts, known
}

func (f InstanceFacts) imageKind() string {
	if f.Accelerator == "" {
		return string(f.Architecture)
	}
	return string(f.Architecture) + " with " + string(f.Accelerator)
}

func (f InstanceFacts) validate() fault.List {
	var faults fault.List
	check.Required(&faults, fault.At("architecture"), string(f.Architecture), "use x86_64 or arm64")
	check.OneOf(&faults, fault.At("architecture"), f.Architecture, X86, Arm64)
	check.OneOf(&faults, fault.At("accelerator"), f.Accelerator, Nvidia, Neuron)
	check.Between(&faults, fault.At("accelerators"), f.Accelerators, 0, 128)
	check.Between(&faults, fault.At("efaInterfaces"), f.EfaInterfaces, 0, 128)
	check.Between(&faults, fault.At("networkCards"), f.NetworkCards, 0, 128)
	check.Between(&faults, fault.At("maxPods"), f.MaxPods, 0, 10000)
	return faults
}

func (o NodeGroupOptions) checkInstanceTypes(faults *fault.List) {
	for _, name := range slices.Sorted(maps.Keys(o.InstanceFacts)) {
		faults.Nest(fault.At("instanceFacts", name), o.InstanceFacts[name].validate())
		if !slices.Contains(o.InstanceTypes, name) {
			faults.Add(fault.At("instanceFacts", name), name, "is not in instanceTypes", check.Choose(name, o.InstanceTypes))
		}
	}
	if count := len(o.InstanceTypes); count == 0 || count > 20 {
		faults.Add(fault.At("instanceTypes"), "", fmt.Sprintf("lists %d types", count), "list 1 to 20, such as [m7i.large]")
	}
	first := o.Hardware()
	check.Each(faults, fault.At("instanceTypes"), o.InstanceTypes, func(path fault.Path, name string) {
		facts, known := o.factsOf(name)
		switch {
		case strings.HasPrefix(name, "ml."):
			faults.Add(path, name, "is a SageMaker type", "write "+strings.TrimPrefix(name, "ml."))
			return
		case !check.Known(name):
			faults.Add(path, "", "is a token, but the image is chosen from the type at synthesis", "give the type as text")
			return
		case !instanceType.Matches(name):
			instanceType.Check(faults, path, name)
			return
		case !o.hasOwnImage() && !o.os().Boots(name):
			faults.Add(path, name, "has a first-generation Graviton, on which AL2023 does not boot", "choose Graviton2 or later, such as c6g.large")
		case !known:
			remedy := "describe it under instanceFacts"
			if closest, ok := suggest.Closest(name, instances.Names()); ok {
				remedy = fmt.Sprintf("did you mean %q? Otherwise %s", closest, remedy)
			}
			faults.Warn(path, name, "is not in Drydock's table, and is taken to be "+facts.imageKind(), remedy)
		}
		if facts.imageKind() != first.imageKind() {
			faults.Add(path, name, fmt.Sprintf("is %s, but %s is %s, and a group has one image", facts.imageKind(), o.InstanceTypes[0], first.imageKind()), "put it in a group of its own")
		}
	})
	if !o.os().HasImage(first.forImage()) && !o.hasOwnImage() {
		remedy := "give your own in imageId"
		if o.OS == Windows {
			remedy = "for Windows choose an x86_64 type with no accelerator, such as m7i.large"
		}
		faults.Add(fault.At("instanceTypes"), o.InstanceTypes[0], "has no EKS image", remedy)
	}
}

func (o NodeGroupOptions) checkEfa(faults *fault.List) {
	if !o.Efa {
		return
	}
	first := o.Hardware()
	for i, name := range o.InstanceTypes {
		path := fault.At("instanceTypes", fault.Index(i))
		if facts, _ := o.factsOf(name); facts.EfaInterfaces == 0 {
			faults.Add(path, name, "is not known to have EFA", "choose a type that has, such as g6e.12xlarge, or give efaInterfaces under instanceFacts")
		} else if first.EfaInterfaces > 0 && (facts.EfaInterfaces != first.EfaInterfaces || facts.NetworkCards != first.NetworkCards) {
			faults.Add(path, name, "takes other adapters than "+o.InstanceTypes[0], "put it in a group of its own")
		}
	}
	if len(o.Zones) > 1 {
		faults.Add(fault.At("zones"), strings.Join(o.Zones, ", "), "are several zones, and EFA traffic cannot cross them", "set zones to one of them")
	}
	if o.Subnets == PublicSubnets {
		faults.Add(fault.At("subnets"), string(o.Subnets), "cannot hold EFA nodes, which get no public address", "use private subnets")
	}
}

// xenFamily matches the types older than Nitro, to which no prefix can be assigned.
var xenFamily = regexp.MustCompile(`^(t[12]|m[1-4]|c[134]|r[34]|i[23]|d2|x1e?|h1|g[23]s?|p[23]|f1)\.`)

// podsWithPrefixes returns a pod limit that all of the group's types can
// address under prefix delegation, or 0 to leave the image's own.
func (o NodeGroupOptions) podsWithPrefixes() int {
	const hostNetworkPods, addressesInPrefix, advised, mostAdvised = 2, 16, 110, 250
	limit := mostAdvised
	for _, name := range o.InstanceTypes {
		if xenFamily.MatchString(name) {
			return 0
		}
		facts, _ := o.factsOf(name)
		plain := cmp.Or(facts.MaxPods, advised)
		limit = min(limit, max(advised, plain), (plain-hostNetworkPods)*addressesInPrefix+hostNetworkPods)
	}
	return limit
}
