package constructs

import "testing"

func TestImageFollowsTheInstanceType(t *testing.T) {
	const al2023, bottlerocket = "/aws/service/eks/optimized-ami/1.36/amazon-linux-2023/", "/aws/service/bottlerocket/aws-k8s-1.36"
	for _, c := range []struct {
		os                               OS
		instanceType, amiType, parameter string
	}{
		{AL2023, "m7i.large", "AL2023_x86_64_STANDARD", al2023 + "x86_64/standard/recommended/image_id"},
		{AL2023, "m7g.large", "AL2023_ARM_64_STANDARD", al2023 + "arm64/standard/recommended/image_id"},
		{AL2023, "g6e.12xlarge", "AL2023_x86_64_NVIDIA", al2023 + "x86_64/nvidia/recommended/image_id"},
		{AL2023, "g5g.xlarge", "AL2023_ARM_64_NVIDIA", al2023 + "arm64/nvidia/recommended/image_id"},
		{AL2023, "trn1.32xlarge", "AL2023_x86_64_NEURON", al2023 + "x86_64/neuron/recommended/image_id"},
		{AL2023, "g4ad.xlarge", "AL2023_x86_64_STANDARD", al2023 + "x86_64/standard/recommended/image_id"},
		{AL2023, "c12gn.large", "AL2023_ARM_64_STANDARD", al2023 + "arm64/standard/recommended/image_id"},
		{AL2023, "p12.48xlarge", "AL2023_x86_64_NVIDIA", al2023 + "x86_64/nvidia/recommended/image_id"},
		{Bottlerocket, "m7g.large", "BOTTLEROCKET_ARM_64", bottlerocket + "/arm64/latest/image_id"},
		{Bottlerocket, "g5.xlarge", "BOTTLEROCKET_x86_64_NVIDIA", bottlerocket + "-nvidia/x86_64/latest/image_id"},
		{Bottlerocket, "inf2.xlarge", "BOTTLEROCKET_x86_64", bottlerocket + "/x86_64/latest/image_id"},
	} {
		got := NodeGroupOptions{OS: c.os, InstanceTypes: []string{c.instanceType}}.image("1.36")
		if got.AmiType != c.amiType || got.IDParameter != c.parameter {
			t.Errorf("%s on %s: got %+v", c.os, c.instanceType, got)
		}
	}
}

func TestDescribedTypeOverridesTheGuess(t *testing.T) {
	options := NodeGroupOptions{
		InstanceTypes: []string{"z9.large"},
		InstanceFacts: map[string]InstanceFacts{"z9.large": {Architecture: Arm64, Accelerator: Nvidia, EfaInterfaces: 2}},
	}
	if got, want := options.Hardware(), (InstanceFacts{Arm64, Nvidia, 1, 2, 2, 0}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
