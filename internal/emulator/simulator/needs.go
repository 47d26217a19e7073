package simulator

import (
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// The requests that nodes and add-ons make of AWS, as far as they can be known beforehand.

func unscoped(actions ...string) (requests []rights.Request) {
	for _, action := range actions {
		requests = append(requests, rights.Request{Action: action, Resource: "*"})
	}
	return requests
}

// pullsCNI reads from a registry of AWS's, whose account differs by region.
func pullsCNI(place awsclient.Place) []rights.Request {
	place.Account = rights.Unknown
	return append(unscoped("ecr:GetAuthorizationToken"), rights.Request{Action: "ecr:BatchGetImage", Resource: place.ARN("ecr", "repository/amazon-k8s-cni")})
}

func assignsAddresses(place awsclient.Place) []rights.Request {
	card := place.ARN("ec2", "network-interface/"+rights.Unknown)
	return append([]rights.Request{
		{Action: "ec2:AssignPrivateIpAddresses", Resource: card},
		{Action: "ec2:CreateNetworkInterface", Resource: card},
	}, unscoped("ec2:DescribeNetworkInterfaces")...)
}

func assignsIPv6Addresses(place awsclient.Place) []rights.Request {
	return []rights.Request{{Action: "ec2:AssignIpv6Addresses", Resource: place.ARN("ec2", "network-interface/"+rights.Unknown)}}
}

// launchesForAutoMode has the tags that Auto Mode gives an instance, and its own session.
func launchesForAutoMode(place awsclient.Place, cluster string) rights.Request {
	return rights.Request{Action: "ec2:CreateFleet", Resource: place.ARN("ec2", "instance/"+rights.Unknown), Context: rights.Context{
		"aws:RequestTag/eks:eks-cluster-name": {cluster}, "aws:PrincipalTag/eks:eks-cluster-name": {cluster},
		"aws:RequestTag/eks:kubernetes-node-class-name": {"default"}, "aws:RequestTag/eks:kubernetes-node-pool-name": {"general-purpose"},
	}}
}

// createsVolume has the tags that the EBS driver gives every volume.
func createsVolume(place awsclient.Place) rights.Request {
	return rights.Request{Action: "ec2:CreateVolume", Resource: place.ARN("ec2", "volume/"+rights.Unknown), Context: rights.Context{
		"aws:RequestTag/ebs.csi.aws.com/cluster": {"true"},
		"aws:RequestTag/CSIVolumeName":           {"pvc-" + rights.Unknown},
	}}
}

// readsScript takes the bucket to be in the cluster's account, as it is in a rehearsal.
func readsScript(place awsclient.Place, bucket, key string) rights.Request {
	return rights.Request{
		Action: "s3:GetObject", Resource: "arn:" + place.Partition() + ":s3:::" + bucket + "/" + key,
		Context: rights.Context{"aws:ResourceAccount": {place.Account}, "s3:ResourceAccount": {place.Account}},
	}
}
