package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/upstream"
)

func partitions() error {
	from, err := goModule("github.com/aws/aws-sdk-go-v2")
	if err != nil {
		return err
	}
	file, err := readJSON[struct {
		Partitions []struct {
			ID, RegionRegex string
			Regions         map[string]struct{}
		}
	}](from.path("internal", "endpoints", "awsrulesfn", "partitions.json"))
	if err != nil {
		return err
	}
	rows := map[string]upstream.Partition{}
	for _, p := range file.Partitions {
		regions := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Regions)), func(region string) bool { return strings.HasSuffix(region, "-global") })
		rows[p.ID] = upstream.Partition{RegionPattern: p.RegionRegex, Regions: regions}
	}
	return write("partitions", from, rows)
}

var endpointService = regexp.MustCompile(`new InterfaceVpcEndpointAwsService\("([^"]+)"(?:,"([^"]*)")?([^)]*)\)`)

// vpcEndpoints reads the AWS CDK's list, as no API model has one.
func vpcEndpoints(all sources) error {
	from, err := all.npmPackage("aws-cdk-lib")
	if err != nil {
		return err
	}
	text, err := readAll(from.path("aws-ec2", "lib", "vpc-endpoint.js"))
	if err != nil {
		return err
	}
	rows := map[string]upstream.EndpointService{}
	for _, match := range endpointService.FindAllStringSubmatch(text, -1) {
		name, prefix, service := match[1], match[2], upstream.EndpointService{}
		if strings.Contains(match[3], "global") {
			service.FullName = prefix + "." + name
		} else if prefix != "" {
			service.FullName = prefix + ".<region>." + name
		}
		if earlier, listed := rows[name]; !listed || earlier.FullName != "" {
			rows[name] = service
		}
	}
	return write("vpc-endpoints", from, rows)
}
