package constructs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/catalog/nodeos"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/suggest"
)

var categoryAccelerators = map[string]Accelerator{"g": Nvidia, "gr": Nvidia, "p": Nvidia, "inf": Neuron, "trn": Neuron}

func factsOfType(name string) (InstanceFacts, bool) { return NodeGroupOptions{}.factsOf(name) }

// Accelerator returns that of the pool's first type or category. Validate makes sure that the others agree.
func (o NodePoolOptions) Accelerator() Accelerator {
	if len(o.InstanceTypes) > 0 {
		facts, _ := factsOfType(o.InstanceTypes[0])
		return facts.Accelerator
	}
	if len(o.InstanceCategories) > 0 {
		return categoryAccelerators[o.InstanceCategories[0]]
	}
	return ""
}

// Devices lists the plugins that the pool's nodes need. Auto Mode's bring their own.
func (o NodePoolOptions) Devices() []Device {
	switch accelerator := o.Accelerator(); {
	case o.Provisioner == ByAutoMode:
	case accelerator == Nvidia && !nodeos.Named(string(o.OS)).HasNvidiaPlugin():
		return []Device{NvidiaDevice}
	case accelerator == Neuron:
		return []Device{NeuronDevice}
	}
	return nil
}

func (o NodePoolOptions) ownArchitectures() (all []Architecture) {
	for _, name := range o.InstanceTypes {
		facts, _ := factsOfType(name)
		all = append(all, facts.Architecture)
	}
	if len(all) == 0 {
		return []Architecture{X86}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// knownCategories are the letters before the first digit of the known types.
func knownCategories() (all []string) {
	for _, name := range instances.Names() {
		if end := strings.IndexAny(name, "0123456789-"); end > 0 {
			all = append(all, name[:end])
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var instanceCategory = regexp.MustCompile(`^[a-z]+$`)

// checkHardware takes the options with their defaults.
func (o NodePoolOptions) checkHardware(faults *fault.List) {
	if len(o.InstanceTypes) > 0 && len(o.InstanceCategories) > 0 {
		faults.Add(fault.At("instanceCategories"), "", "cannot be given with instanceTypes", "remove one of the two")
		return
	}
	// An image that is chosen by id says nothing of its drivers, so Karpenter would boot any type from it.
	checkAlike := func(path fault.Path, name string, own Accelerator) {
		if own != o.Accelerator() && o.Provisioner != ByAutoMode {
			faults.Add(path, name, "needs another image than the first in the list, for its accelerator", "put it in a pool of its own")
		}
	}
	check.Each(faults, fault.At("instanceTypes"), o.InstanceTypes, func(path fault.Path, name string) {
		if facts, usable := o.checkType(faults, path, name); usable {
			checkAlike(path, name, facts.Accelerator)
		}
	})
	check.Each(faults, fault.At("instanceCategories"), o.InstanceCategories, func(path fault.Path, name string) {
		switch {
		case !instanceCategory.MatchString(name):
			faults.Add(path, name, "is not a category of instance types", "give the letters before the generation, such as m for m7i")
		case name == "a":
			faults.Add(path, name, "holds only the first Graviton, on which AL2023 does not boot", "choose c, m or r, with arm64")
		case !slices.Contains(knownCategories(), name):
			faults.Warn(path, name, "begins no type in Drydock's table", check.Choose(name, knownCategories()))
		default:
			checkAlike(path, name, categoryAccelerators[name])
		}
	})
	for i, architecture := range o.Architectures {
		path := fault.At("architectures", fault.Index(i))
		check.Required(faults, path, string(architecture), "use x86_64 or arm64")
		check.OneOf(faults, path, architecture, X86, Arm64)
		if slices.Index(o.Architectures, architecture) < i {
			faults.Add(path, string(architecture), "is given twice", "remove one")
		} else if architecture == Arm64 && o.Accelerator() == Neuron {
			faults.Add(path, string(architecture), "has no image for Neuron", "use x86_64")
		}
	}
}

func (o NodePoolOptions) checkType(faults *fault.List, path fault.Path, name string) (facts InstanceFacts, usable bool) {
	facts, known := factsOfType(name)
	row, _ := instances.Lookup(name)
	switch {
	case !instanceType.Matches(name):
		faults.Add(path, name, "is not an EC2 instance type", "write it like m7i.large")
		return facts, false
	case !nodeos.Named(string(o.OS)).Boots(name):
		faults.Add(path, name, "has a first-generation Graviton, on which the image does not boot", "choose a later one, such as c6g.large")
	case !slices.Contains(o.Architectures, facts.Architecture):
		faults.Add(path, name, "is "+string(facts.Architecture)+", which architectures leaves out", "remove architectures, since the types decide")
	case row.VCPUs > o.Limits.CPU && o.Limits.CPU > 0:
		faults.Add(path, name, fmt.Sprintf("has %d vCPUs, so it would never be launched", row.VCPUs), "raise limits.cpu, or remove the type")
	case !known:
		remedy := "check that EC2 has it"
		if closest, near := suggest.Closest(name, instances.Names()); near {
			remedy = fmt.Sprintf("did you mean %q?", closest)
		}
		faults.Warn(path, name, "is not in Drydock's table, and is taken to be "+facts.imageKind(), remedy)
	}
	return facts, true
}

// requirements take the domain of the provisioner's own labels.
func (o NodePoolOptions) requirements(domain string) (all []Values) {
	require := func(key string, values ...string) {
		all = append(all, Values{"key": key, "operator": "In", "values": values})
	}
	spelt := strings.NewReplacer("onDemand", "on-demand", string(X86), "amd64")
	var capacityTypes, architectures []string
	for _, kind := range o.CapacityTypes {
		capacityTypes = append(capacityTypes, spelt.Replace(kind))
	}
	for _, architecture := range o.Architectures {
		architectures = append(architectures, spelt.Replace(string(architecture)))
	}
	require("karpenter.sh/capacity-type", capacityTypes...)
	require("kubernetes.io/arch", architectures...)
	require("kubernetes.io/os", "linux")
	if len(o.InstanceTypes) > 0 {
		require("node.kubernetes.io/instance-type", o.InstanceTypes...)
		return all
	}
	require(domain+"/instance-category", o.InstanceCategories...)
	require(domain+"/instance-hypervisor", "nitro") // older types take neither prefixes nor IPv6
	if o.Accelerator() == Nvidia && o.Provisioner != ByAutoMode {
		require(domain+"/instance-gpu-manufacturer", string(Nvidia)) // category g has AMD's too
	}
	return all
}
