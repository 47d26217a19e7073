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
	create := func(ctx context.Context, c *call) (*reply, error) {
		for n := 1; c.form.Has(fmt.Sprintf("LaunchTemplateData.BlockDeviceMapping.%d.DeviceName", n)); n++ {
			ebs := fmt.Sprintf("LaunchTemplateData.BlockDeviceMapping.%d.Ebs.", n)
			if len(c.parameters(ebs)) > 0 && !c.form.Has(ebs+"VolumeSize") && !c.form.Has(ebs+"SnapshotId") {
				c.form.Set(ebs+"VolumeSize", imageSize)
			}
		}
		return m.edited(mendTemplateData)(ctx, c)
	}
	return patches{
		{"ec2", "CreateLaunchTemplate"}:           create,
		{"ec2", "CreateLaunchTemplateVersion"}:    create,
		{"ec2", "DescribeLaunchTemplateVersions"}: m.edited(mendTemplateData),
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
