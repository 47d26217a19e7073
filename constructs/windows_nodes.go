package constructs

import (
	"strconv"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/tfblock"
)

const (
	// windowsTaint keeps off the pods that name no OS, which are nearly all for Linux.
	windowsTaint = "os=windows:NoSchedule"
	// vpcResourceControllerPolicy lets the control plane give addresses to pods on Windows, which runs no VPC CNI.
	vpcResourceControllerPolicy = "AmazonEKSVPCResourceController"
	windowsDiskGiB              = 50
)

// checkWindows takes the options with their defaults.
func (o NodeGroupOptions) checkWindows(faults *fault.List, vpc Vpc) {
	if o.OS != Windows {
		given := map[string]bool{"windowsRelease": o.WindowsRelease != 0, "windowsInstallation": o.WindowsInstallation != ""}
		for _, key := range givenKeys(given) {
			faults.Add(fault.At(key), "", "has no effect on "+string(o.OS), "add `os: windows`, or remove it")
		}
		return
	}
	if o.WindowsRelease != 0 {
		check.OneOf(faults, fault.At("windowsRelease"), strconv.Itoa(o.WindowsRelease), "2019", "2022", "2025")
	}
	check.OneOf(faults, fault.At("windowsInstallation"), o.WindowsInstallation, "core", "full")
	for _, key := range givenKeys(map[string]bool{"imageId": o.ImageID != "", "maxPods": o.MaxPods != 0, "efa": o.Efa}) {
		faults.Add(fault.At(key), "", "cannot be set for Windows, whose nodes EKS sets up from its own image", "remove it")
	}
	if o.LaunchTemplate != nil && o.LaunchTemplate.SetsImage {
		faults.Add(fault.At("launchTemplate", "setsImage"), "true", "would have EKS admit Windows nodes as Linux ones, and their DNS fail",
			"leave the image to EKS")
	}
	if o.LaunchTemplate == nil && o.DiskGiB < windowsDiskGiB {
		faults.Add(fault.At("diskGiB"), strconv.Itoa(o.DiskGiB), "is smaller than the image of Windows", "use 50 or more")
	}
	if vpc.IPv6 {
		faults.Add(fault.At("os"), string(Windows), "does not run in an IPv6 cluster", "remove the group, or the network's ipv6")
	}
	if vpc.PodCidr != "" {
		faults.Add(fault.At("os"), string(Windows), "does not run with pods in a range of their own",
			"remove the group, or the network's podCidr")
	}
}

// ValidateVersion reports a system of which AWS has no image for a Kubernetes version.
func (o NodeGroupOptions) ValidateVersion(version string) (faults fault.List) {
	const firstWith2025 = 35
	if minor, known := eksfacts.Minor(version); known && o.OS == Windows && o.WindowsRelease == 2025 && minor < firstWith2025 {
		faults.Add(fault.At("windowsRelease"), "2025", "has no image for Kubernetes "+version, "use 2022, or upgrade the cluster to 1.35")
	}
	return faults
}

func (p NodeGroupProps) checkWindowsSupport(faults *fault.List) {
	faults.Nest(nil, p.ValidateVersion(p.Cluster.Version))
	if p.OS == Windows && !p.Cluster.Windows {
		faults.Add(fault.At("Cluster", "Windows"), "", "is false, so the pods of Windows nodes would get no address",
			"set Windows in the EksClusterProps, or here if your own cluster has Windows support")
	}
}

// releaseIn returns the release that a pin holds of the image's parameter.
func (o NodeGroupOptions) releaseIn(pin cdktf.TerraformResource) *string {
	if o.OS == Windows {
		return new("${jsondecode(" + tfblock.Address(pin) + ".input).release_version}")
	}
	return new(inputOf(pin))
}
