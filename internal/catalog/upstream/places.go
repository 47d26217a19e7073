package upstream

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
)

var (
	//go:embed tables/partitions.txt
	partitions table[Partition]
	//go:embed tables/vpc-endpoints.txt
	vpcEndpoints table[EndpointService]
)

// Partition is a group of regions that share an IAM.
type Partition struct {
	// RegionPattern matches its regions, those to come too.
	RegionPattern string   `json:"regionPattern"`
	Regions       []string `json:"regions"`
}

// PartitionOf returns the name of a region's partition, such as aws-cn.
func PartitionOf(region string) (string, bool) {
	for _, name := range partitions.keys() {
		p, _ := partitions.row(name)
		if slices.Contains(p.Regions, region) {
			return name, true
		}
	}
	for _, name := range partitions.keys() {
		p, _ := partitions.row(name)
		if matches, _ := regexp.MatchString(p.RegionPattern, region); matches {
			return name, true
		}
	}
	return "", false
}

// Regions lists the regions of every partition.
func Regions() (regions []string) {
	for _, name := range partitions.keys() {
		p, _ := partitions.row(name)
		regions = append(regions, p.Regions...)
	}
	return regions
}

// EndpointService is a service that interface endpoints can reach.
type EndpointService struct {
	// FullName is set, with <region> in it, if the name is not com.amazonaws.<region>.<service>.
	FullName string `json:"fullName,omitempty"`
}

// EndpointsDate is the day of the list of endpoint services.
func EndpointsDate() string { return vpcEndpoints.date() }

// EndpointServices lists the services by their short names.
func EndpointServices() []string { return vpcEndpoints.keys() }

// EndpointServiceOf returns the service with a short name.
func EndpointServiceOf(name string) (EndpointService, bool) { return vpcEndpoints.row(name) }

// EndpointNames lists the full names that a service may have in a region. In China some have the prefix cn. and others do not.
func EndpointNames(region, service string) []string {
	usual := "com.amazonaws." + region + "." + service
	names := []string{usual, "cn." + usual}
	if known, _ := EndpointServiceOf(service); known.FullName != "" {
		names = append(names, strings.ReplaceAll(known.FullName, "<region>", region))
	}
	return names
}
