package picture

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func nameOf(b *tfmodel.Block) string { return b.Get("name").Or(b.Get("tags", "Name")).String() }

func partsOf(p *topology.Platform) []*part {
	var parts []*part
	add := func(kind kind, name, detail string, place topology.Place) {
		parts = append(parts, &part{kind: kind, name: name, detail: detail, place: place})
	}
	// merged draws the resources of one kind in a VPC as one part.
	merged := func(name string, blocks []*tfmodel.Block, placeOf func(*tfmodel.Block) topology.Place) {
		byVpc := map[*tfmodel.Block]*part{}
		counts := map[*part]int{}
		for _, b := range blocks {
			place := placeOf(b)
			if byVpc[place.Vpc()] == nil {
				add(gateway, name, "", topology.Place{Groups: place.Groups})
				byVpc[place.Vpc()] = parts[len(parts)-1]
			}
			one := byVpc[place.Vpc()]
			one.place.Subnets = append(one.place.Subnets, place.Subnets...)
			if counts[one]++; counts[one] > 1 {
				one.detail = "× " + strconv.Itoa(counts[one])
			}
		}
	}
	merged("NAT gateway", p.Of("aws_nat_gateway"), func(b *tfmodel.Block) topology.Place { return topology.PlaceOf(b, b.Get("subnet_id"), tfmodel.Value{}) })
	for _, c := range p.Clusters {
		add(controlPlane, "EKS "+nameOf(c.Block), "control plane "+c.Get("version").String()+familyOf(c), c.ControlPlane)
	}
	fleets := slices.Clone(p.Fleets)
	slices.SortStableFunc(fleets, func(a, b *topology.Fleet) int { return cmp.Compare(fleetOrder[a.Kind], fleetOrder[b.Kind]) })
	for _, f := range fleets {
		add(compute, fleetName(f), fleetDetail(f), f.Place)
	}
	parts = append(parts, podParts(p)...)
	for _, c := range p.Clusters {
		parts = append(parts, poolsOf(p, c)...)
	}
	for _, b := range p.Of("aws_fsx_lustre_file_system") {
		detail := ""
		if size := b.Get("storage_capacity"); !size.Absent() {
			detail = size.String() + " GiB"
		}
		add(storage, "Lustre", detail, topology.LustrePlace(b))
	}
	for _, efs := range p.EfsSystems() {
		var place topology.Place
		for _, target := range efs.Targets {
			one := topology.TargetPlace(target)
			place.Subnets, place.Groups = append(place.Subnets, one.Subnets...), one.Groups
		}
		add(storage, "EFS", "mount targets", place)
	}
	interfaces := topology.Where(p.Of("aws_vpc_endpoint"), func(b *tfmodel.Block) bool { return b.Get("vpc_endpoint_type").Is("Interface") })
	merged("VPC endpoints", interfaces, func(b *tfmodel.Block) topology.Place {
		return topology.PlaceOf(b, b.Get("subnet_ids"), b.Get("security_group_ids"))
	})
	return parts
}

// poolsOf draws each node class that names its subnets, and Auto Mode's built-in pools.
func poolsOf(p *topology.Platform, c *topology.Cluster) (parts []*part) {
	if c.AutoMode() && !c.Get("compute_config", "node_pools").Absent() {
		place := topology.Place{Subnets: c.ControlPlane.Subnets, Groups: []*tfmodel.Block{c.Block}}
		parts = append(parts, &part{kind: compute, name: "built-in pools", detail: "Auto Mode", place: place})
	}
	for _, class := range topology.Where(p.NodeClasses(c), topology.NodeClass.IsPlaced) {
		provisioner := "Karpenter"
		if class.OfAutoMode {
			provisioner = "Auto Mode"
		}
		parts = append(parts, &part{kind: compute, name: "pool " + class.Name.String(), detail: provisioner, place: class.Place})
	}
	return parts
}

var fleetOrder = map[topology.FleetKind]int{topology.Managed: 0, topology.SelfManaged: 1, topology.HyperPod: 2, topology.Machines: 3}

func fleetName(f *topology.Fleet) string {
	// A construct's resource is called group, and the construct bears the user's name for it.
	name := path.Base(strings.TrimSuffix(f.Path(), "/group"))
	server, client := f.NomadRoles()
	switch {
	case f.Kind == topology.HyperPod:
		return "HyperPod " + f.Group
	case server || client:
		return "Nomad " + name
	case f.Kind == topology.Machines:
		return name
	default:
		return "nodes " + name
	}
}

func fleetDetail(f *topology.Fleet) string {
	size := f.Min.String()
	if f.Max.Text() != f.Min.Text() {
		size += "–" + f.Max.String()
	}
	if len(f.Types) == 0 {
		return size
	}
	if f.Image().OS == "windows" {
		return size + " × " + f.Types[0].String() + ", Windows"
	}
	return size + " × " + f.Types[0].String()
}

// portsBetween lists the ports on which the security groups surely let one part call another.
func portsBetween(p *topology.Platform, from, to *part) string {
	if from == to || from.kind == gateway {
		return ""
	}
	var ranges [][2]int
	for _, group := range to.place.Groups {
		rules, _ := p.Rules(group, topology.Ingress)
		for _, rule := range rules {
			first, _ := rule.From.Int()
			last, _ := rule.To.Int()
			traffic := topology.Traffic{Protocol: rule.Protocol.Text(), Port: first}
			out, _ := p.Permits(from.place, topology.Egress, traffic, topology.Peer(to.place))
			if topology.Peer(from.place)(rule) != topology.Yes || out != topology.Yes || rule.Protocol.Is("icmp", "1") { // which has no ports
				continue
			}
			if rule.Carries(topology.AllTraffic) == topology.Yes {
				return "all"
			}
			ranges = append(ranges, [2]int{first, last})
		}
	}
	slices.SortFunc(ranges, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	var texts []string
	for _, r := range slices.Compact(ranges) {
		switch {
		case r[0] == r[1]:
			texts = append(texts, strconv.Itoa(r[0]))
		case r[1] == 65535:
			texts = append(texts, fmt.Sprintf("%d+", r[0]))
		default:
			texts = append(texts, fmt.Sprintf("%d–%d", r[0], r[1]))
		}
	}
	return strings.Join(texts, ", ")
}
