package gateway

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

// listedImage is one of AWS's, as EC2 describes it.
type listedImage struct {
	ID           string `xml:"imageId"`
	Name         string `xml:"name"`
	Architecture string `xml:"architecture"`
	State        string `xml:"imageState"`
	Owner        string `xml:"imageOwnerAlias"`
	Created      string `xml:"creationDate"`
	RootDevice   string `xml:"rootDeviceName"`
}

// imageNames maps the name of each of AWS's node images to the parameter that holds its id.
func imageNames() map[string]string {
	const (
		eks, build          = "/aws/service/eks/optimized-ami/%s/%s/recommended/image_id", "-v20260101"
		oldest, newestMinor = 30, 36
	)
	names := map[string]string{}
	for minor := oldest; minor <= newestMinor; minor++ {
		version := fmt.Sprint("1.", minor)
		for _, variant := range []string{"x86_64/standard", "arm64/standard", "x86_64/nvidia", "arm64/nvidia", "x86_64/neuron"} {
			names["amazon-eks-node-al2023-"+strings.ReplaceAll(variant, "/", "-")+"-"+version+build] = fmt.Sprintf(eks, version, "amazon-linux-2023/"+variant)
		}
		for _, variant := range []string{"", "-arm64", "-gpu"} {
			names["amazon-eks"+variant+"-node-"+version+build] = fmt.Sprintf(eks, version, "amazon-linux-2"+variant)
		}
		for name, architecture := range map[string]string{"x86_64": "x86_64", "aarch64": "arm64"} {
			names["bottlerocket-aws-k8s-"+version+"-"+name+"-v1.50.0-00000000"] = "/aws/service/bottlerocket/aws-k8s-" + version + "/" + architecture + "/latest/image_id"
		}
	}
	return names
}

// imageSearchPatches finds AWS's node images by a filter on their names, as data.aws_ami does. Any other search is moto's.
func imageSearchPatches(m moto, served *images) patches {
	return patches{{"ec2", "DescribeImages"}: func(ctx context.Context, c *call) (*reply, error) {
		var result struct {
			Images []listedImage `xml:"imagesSet>item"`
		}
		filters := c.filters()
		for name, parameter := range imageNames() {
			if !slices.ContainsFunc(filters["name"], func(pattern string) bool { matches, _ := path.Match(pattern, name); return matches }) {
				continue
			}
			id, published := served.parameter(parameter)
			architecture := describeImage(parameter).Architecture
			if wanted := filters["architecture"]; published && (wanted == nil || slices.Contains(wanted, architecture)) {
				result.Images = append(result.Images, listedImage{id, name, architecture, "available", "amazon", "2026-01-01T00:00:00.000Z", "/dev/xvda"})
			}
		}
		if result.Images == nil {
			return m.forward(ctx, c)
		}
		slices.SortFunc(result.Images, func(a, b listedImage) int { return strings.Compare(a.Name, b.Name) })
		return succeed(c, result)
	}}
}
