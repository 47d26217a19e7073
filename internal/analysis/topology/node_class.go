package topology

import "github.com/drydock/drydock/internal/input/kubefile"

// NodeClass is Karpenter's EC2NodeClass, or Auto Mode's NodeClass.
type NodeClass struct {
	// Block is the resource that applies it.
	*Block
	Name, Spec Value
	OfAutoMode bool
	// Place is empty unless every subnet and group is selected by its id.
	Place Place
}

// NodeClasses returns those of a cluster's manifests, and of its releases that list plain objects in their values.
func (p *Platform) NodeClasses(c *Cluster) (classes []NodeClass) {
	add := func(b *Block, object Value) {
		if kind := object.Get("kind"); kind.Is("EC2NodeClass", "NodeClass") {
			spec := object.Get("spec")
			classes = append(classes, NodeClass{b, object.Get("metadata", "name"), spec, kind.Is("NodeClass"), placeOfClass(b, spec)})
		}
	}
	for _, b := range p.Objects(c) {
		add(b, Manifest(b))
	}
	for _, release := range c.Releases {
		for _, object := range release.Value(kubefile.ObjectsKey).Items() {
			add(release.Block, object)
		}
	}
	return classes
}

func placeOfClass(b *Block, spec Value) (place Place) {
	for _, term := range spec.Get("subnetSelectorTerms").Items() {
		if term.Get("id").Absent() {
			return Place{}
		}
		place.Subnets = append(place.Subnets, b.Link(term.Get("id"), "aws_subnet"))
	}
	for _, term := range spec.Get("securityGroupSelectorTerms").Items() {
		if term.Get("id").Absent() {
			return Place{}
		}
		place.Groups = append(place.Groups, groupOf(b, term.Get("id")))
	}
	place.publicAddress = spec.Get("associatePublicIPAddress").Or(spec.Get("advancedNetworking", "associatePublicIPAddress"))
	return place
}

// IsPlaced reports whether it is known where its nodes would be.
func (c NodeClass) IsPlaced() bool { return len(c.Place.Subnets) > 0 }

// Role returns that of its nodes, if it is in this output.
func (c NodeClass) Role() *Block {
	if profile := c.Link(c.Spec.Get("instanceProfile"), "aws_iam_instance_profile"); profile != nil {
		return profile.Link(profile.Get("role"), "aws_iam_role")
	}
	return c.Link(c.Spec.Get("role"), "aws_iam_role")
}
