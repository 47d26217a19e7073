package gateway

import (
	"context"
	"fmt"

	"github.com/beevik/etree"
)

// imageSize stands in moto for the size of a disk that takes its size from the
// image, since moto has no such images and launches no disk without one. No real boot disk is as small.
const imageSize = "1"

func launchTemplatePatches(m moto) patches {
	// moto launches nothing from a later version that has user data, so that is kept here, by template and version.
	userData := map[string]string{}
	key := func(version *etree.Element) string {
		return textAt(version, "launchTemplateId") + " " + textAt(version, "versionNumber")
	}
	mend := func(root *etree.Element) {
		mendTemplateData(root)
		for _, data := range root.FindElements("//launchTemplateData") {
			if kept := userData[key(data.Parent())]; kept != "" {
				setText(data, "userData", kept)
			}
		}
	}
	create := func(ctx context.Context, c *call) (*reply, error) {
		for n := 1; c.form.Has(fmt.Sprintf("LaunchTemplateData.BlockDeviceMapping.%d.DeviceName", n)); n++ {
			ebs := fmt.Sprintf("LaunchTemplateData.BlockDeviceMapping.%d.Ebs.", n)
			if len(c.parameters(ebs)) > 0 && !c.form.Has(ebs+"VolumeSize") && !c.form.Has(ebs+"SnapshotId") {
				c.form.Set(ebs+"VolumeSize", imageSize)
			}
		}
		const parameter = "LaunchTemplateData.UserData"
		given := c.form.Get(parameter)
		if c.action == "CreateLaunchTemplateVersion" {
			c.form.Del(parameter)
		}
		return m.edited(func(root *etree.Element) {
			if version := root.SelectElement("launchTemplateVersion"); version != nil {
				userData[key(version)] = given
			}
			mend(root)
		})(ctx, c)
	}
	return patches{
		{"ec2", "CreateLaunchTemplate"}:           create,
		{"ec2", "CreateLaunchTemplateVersion"}:    create,
		{"ec2", "DescribeLaunchTemplateVersions"}: m.edited(mend),
	}
}

// mendTemplateData removes what the caller did not put there, and every plan would want to remove.
func mendTemplateData(root *etree.Element) {
	for _, path := range []string{
		"//launchTemplateData/tagSpecificationSet/item[resourceType='launch-template']", // moto's copy of the template's own tags
		"//launchTemplateData/blockDeviceMappingSet/item/ebs/volumeSize[text()='" + imageSize + "']",
	} {
		for _, extra := range root.FindElements(path) {
			extra.Parent().RemoveChild(extra)
		}
	}
}
