package gateway

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/unjudged"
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

// nodeImageName is how the names of those images begin, so another that begins so is of none.
var nodeImageName = regexp.MustCompile(`^(amazon-eks-.*|bottlerocket-aws-k8s-.*)\*$`)

// imageSearchPatches answer data.aws_ami. A search for a node image finds AWS's. One that finds nothing among another
// owner's images, or by an id, is given an image of which nothing is known, since moto has no public ones.
func imageSearchPatches(m moto, served *images, ledger *unjudged.Ledger) patches {
	return patches{{"ec2", "DescribeImages"}: func(ctx context.Context, c *call) (*reply, error) {
		filters, owners := c.filters(), c.list("Owner")
		names, ids := filters["name"], append(c.list("ImageId"), filters["image-id"]...)
		found := served.search(names, filters["architecture"])
		if found == nil {
			answer, err := m.forward(ctx, c)
			ofOthers := len(owners) > 0 && !slices.Contains(owners, "self") && len(names) > 0 && !nodeImageName.MatchString(names[0])
			if err != nil || bytes.Contains(answer.body, []byte("<imageId>")) || !ofOthers && len(ids) != 1 {
				return answer, err
			}
			found = []listedImage{served.madeUp(append(ids, "")[0], strings.Join(names, ""), filters["architecture"], ledger)}
		}
		return succeed(c, struct {
			Images []listedImage `xml:"imagesSet>item"`
		}{found})
	}}
}

func listed(id, name, architecture string) listedImage {
	return listedImage{id, name, architecture, "available", "amazon", "2026-01-01T00:00:00.000Z", "/dev/xvda"}
}

func (i *images) search(patterns, architectures []string) (found []listedImage) {
	for name, parameter := range imageNames() {
		if !slices.ContainsFunc(patterns, func(pattern string) bool { matches, _ := path.Match(pattern, name); return matches }) {
			continue
		}
		id, published := i.parameter(parameter)
		if architecture := describeImage(parameter).Architecture; published && (architectures == nil || slices.Contains(architectures, architecture)) {
			found = append(found, listed(id, name, architecture))
		}
	}
	slices.SortFunc(found, func(a, b listedImage) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// madeUp takes an id, or a pattern of names.
func (i *images) madeUp(id, pattern string, architectures []string, ledger *unjudged.Ledger) listedImage {
	if parameter, known := i.parameters.Load(id); known {
		return listed(id, path.Base(path.Dir(parameter.(string))), describeImage(parameter.(string)).Architecture)
	}
	ledger.Add(unjudged.Node, "whether there is an image %s", cmp.Or(id, pattern))
	return listed(cmp.Or(id, imageID(pattern)), strings.NewReplacer("*", "0", "?", "0").Replace(cmp.Or(pattern, id)), append(architectures, "x86_64")[0])
}
