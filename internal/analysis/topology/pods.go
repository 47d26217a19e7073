package topology

// eniConfigs returns those that the cluster's vpc-cni add-on makes and uses, by name.
func (c *Cluster) eniConfigs() Value {
	addon, _ := c.Addon("vpc-cni")
	values := addon.Get("configuration_values").Document()
	if !values.Get("env", "AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG").Is("true") || !values.Get("eniConfig", "create").Is("true") {
		return Value{}
	}
	return values.Get("eniConfig", "subnets")
}

// PodSubnets returns the subnets of this output that the CNI is told to put pods in, by the names of their ENIConfigs.
func (c *Cluster) PodSubnets() map[string]*Block {
	subnets, configs := map[string]*Block{}, c.eniConfigs()
	for _, name := range configs.Keys() {
		if subnet := c.Link(configs.Get(name, "id"), "aws_subnet"); subnet != nil {
			subnets[name] = subnet
		}
	}
	return subnets
}

// PodsIn returns where the pods are of the fleet's nodes in one subnet, if its zone names an ENIConfig whose subnet is in this output.
func (f *Fleet) PodsIn(nodeSubnet *Block) (Place, bool) {
	subnet := f.Cluster.PodSubnets()[Zone(nodeSubnet)]
	place := f.Place.In(subnet)
	if groups := f.Cluster.eniConfigs().Get(Zone(nodeSubnet), "securityGroups"); !groups.Absent() {
		place.Groups, place.anyGroups = PlaceOf(f.Cluster.Block, Value{}, groups).Groups, false
	}
	return place, subnet != nil
}
