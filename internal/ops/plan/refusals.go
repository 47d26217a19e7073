package plan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// imageVersion finds the Kubernetes version in the name of an image's parameter.
var imageVersion = regexp.MustCompile(`(?:/optimized-ami/|/aws-k8s-)(1\.\d+)`)

func (s *Stack) check(resource *tfjson.ResourceChange, action Action, before, after attributes) {
	if action == Destroy {
		return
	}
	refuse := func(err error) {
		if err != nil && action == Update {
			s.Refusals = append(s.Refusals, resource.Address+": "+err.Error())
		}
	}
	runs := func(versions ...string) {
		for _, version := range versions {
			if minor(version) > minor(s.nodes[resource.Address]) {
				s.nodes[resource.Address] = fmt.Sprintf("1.%d", minor(version))
			}
		}
	}
	if takesOwnName(resource, before, after) {
		s.Refusals = append(s.Refusals, resource.Address+": this change replaces the group, whose successor is made first "+
			"and so cannot have the same name; change `groupName` in the same edit, or remove it")
	}
	switch resource.Type {
	case "aws_eks_cluster":
		s.controlPlane = after.Version
	case "aws_eks_node_group":
		runs(before.Version, after.Version)
		refuse(checkSizes(after))
	case "terraform_data": // which pins the image of a group, whether EKS manages that or not
		for _, match := range imageVersion.FindAllStringSubmatch(string(before.Triggers)+string(after.Triggers), -1) {
			runs(match[1])
		}
	}
}

// takesOwnName finds a group with an exact name that AWS would refuse to make a second time.
func takesOwnName(resource *tfjson.ResourceChange, before, after attributes) bool {
	name := after.Name + after.NodeGroupName // which is unknown if Terraform chooses it
	return (resource.Type == "aws_eks_node_group" || resource.Type == "aws_autoscaling_group") &&
		resource.Change.Actions.CreateBeforeDestroy() && name != "" && name == before.Name+before.NodeGroupName
}

// checkSizes finds limits that leave out the desired size, which the plan keeps as it is for an autoscaled group.
func checkSizes(group attributes) error {
	for _, size := range group.ScalingConfig {
		limit, bound := "", 0
		switch {
		case size.Min == nil || size.Max == nil || size.Desired == nil:
			continue
		case *size.Min > *size.Desired:
			limit, bound = "minimum", *size.Min
		case *size.Max < *size.Desired:
			limit, bound = "maximum", *size.Max
		default:
			continue
		}
		return fmt.Errorf("the %s of %d leaves out the desired size of %d, which is the autoscaler's and is not deployed; "+
			"first run `aws eks update-nodegroup-config --scaling-config minSize=%d,maxSize=%d,desiredSize=%[2]d` on the group",
			limit, bound, *size.Desired, *size.Min, *size.Max)
	}
	return nil
}

// newerNodes names the nodes that would be ahead of the control plane.
func (all Summary) newerNodes() (refusals []string) {
	var plane string
	for _, s := range all {
		if s.controlPlane != "" {
			plane = s.controlPlane
		}
	}
	for _, s := range all {
		for _, address := range slices.Sorted(maps.Keys(s.nodes)) {
			if version := s.nodes[address]; plane != "" && minor(version) > minor(plane) {
				refusals = append(refusals, fmt.Sprintf("%s: %s: nodes at %s would be newer than the control plane, at %s, which Kubernetes does not allow; set cluster.version to %[3]q",
					s.Name, address, version, plane))
			}
		}
	}
	return refusals
}

// minor returns the 36 of "1.36", or 0 if the text is no version.
func minor(version string) (n int) {
	_, _ = fmt.Sscanf(version, "1.%d", &n) // which leaves 0
	return n
}

// MayBlock reports whether the plan of a resource can find what the guard does not: a protected replacement, or a refusal.
func MayBlock(r tfstate.Resource) bool {
	return guard.KindOfData("", r.Type, r.Address()) != "" || place.Imported(r.Address()) || r.Type == "aws_eks_node_group" ||
		r.Type == "aws_autoscaling_group" && r.Text("name_prefix") == ""
}
