package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// OwnLaunchTemplate is the `launchTemplate` section of a managed node group.
type OwnLaunchTemplate struct {
	// ID is the template's id. Required.
	ID string `yaml:"id"`
	// Version is the number of the template's version to use. Changing it replaces the nodes. Required.
	Version string `yaml:"version"`
	// SetsInstanceType says that the template names the instance type, which the group's `instanceTypes` then only describes. Default: false.
	SetsInstanceType bool `yaml:"setsInstanceType"`
	// SetsImage says that the template names an image, and has the user data that joins the cluster. Default: false.
	SetsImage bool `yaml:"setsImage"`
}

var (
	launchTemplateID = check.ID("lt", "a launch template")
	// EKS gives back a number for $Latest and $Default, so every plan would show a change.
	launchTemplateVersion = check.NewFormat(`[1-9]\d*`, "the number of a version",
		"give a number, such as 3; $Latest and $Default would change in every plan")
)

// hasOwnImage reports whether the nodes boot an image that Drydock does not choose.
func (o NodeGroupOptions) hasOwnImage() bool {
	return o.ImageID != "" || o.LaunchTemplate != nil && o.LaunchTemplate.SetsImage
}

func (o NodeGroupOptions) checkOwnTemplate(faults *fault.List) {
	launchTemplateID.Require(faults, fault.At("launchTemplate", "id"), o.LaunchTemplate.ID)
	launchTemplateVersion.Require(faults, fault.At("launchTemplate", "version"), o.LaunchTemplate.Version)
	if o.LaunchTemplate.SetsInstanceType && len(o.InstanceTypes) > 1 {
		faults.Add(fault.At("instanceTypes"), "", "lists several types, and the launch template sets one", "list only that one")
	}
	for _, key := range givenKeys(map[string]bool{
		"imageId": o.ImageID != "", "userData": o.UserData != "", "maxPods": o.MaxPods != 0, "podsUseNodeRole": o.PodsUseNodeRole,
		"diskGiB": o.DiskGiB != 0, "diskType": o.DiskType != "", "diskIops": o.DiskIops != 0,
		"diskThroughputMiBps": o.DiskThroughputMiBps != 0, "diskKmsKeyArn": o.DiskKmsKeyArn != "",
		"keyName": o.KeyName != "", "publicKey": o.PublicKey != "", "securityGroupIds": len(o.SecurityGroupIDs) > 0,
		"allowFrom": o.AllowFrom != nil,
		"efa":       o.Efa, "capacityReservationId": o.CapacityReservationID != "",
	}) {
		faults.Add(fault.At(key), "", "would be ignored, since the nodes come from your launchTemplate",
			"set it in that template, and remove it here")
	}
}
