package constructs

import (
	"encoding/base64"
	"maps"

	"github.com/drydock/drydock/internal/catalog/nodeos"
)

// placement selects by id, which needs no tag on a VPC that may be someone else's.
func (p poolBuilder) placement(securityGroupID string) Values {
	var subnets []Values
	for _, id := range p.Vpc.subnetIDs(p.Subnets, p.Zones) {
		subnets = append(subnets, Values{"id": id})
	}
	spec := Values{"subnetSelectorTerms": subnets, "securityGroupSelectorTerms": []Values{{"id": securityGroupID}}}
	tags := map[string]string{}
	maps.Copy(tags, p.Tags)
	maps.Copy(tags, p.PoolTags)
	if len(tags) > 0 {
		spec["tags"] = tags
	}
	return spec
}

var amiFamilies = map[OS]string{AL2023: "AL2023", Bottlerocket: "Bottlerocket"}

func (p poolBuilder) karpenterClass() nodeClass {
	os := nodeos.Named(string(p.OS))
	// By id, since an alias would follow the control plane's version by itself, and name an image that does not exist for the next.
	var images []Values
	for _, architecture := range p.Architectures {
		image := os.Image(InstanceFacts{Architecture: architecture, Accelerator: p.Accelerator()}.forImage(), p.Cluster.Version)
		pinned := p.child(string(architecture)).pinParameter(image.IDParameter, p.Cluster.ImageRevision, p.ImageRevision)
		images = append(images, Values{"id": inputOf(pinned)})
	}
	spec := p.placement(p.Cluster.NodeSecurityGroupID).with(Values{
		"amiFamily": amiFamilies[p.OS], "amiSelectorTerms": images, "instanceProfile": p.Karpenter.InstanceProfile,
		"associatePublicIPAddress": p.Subnets == PublicSubnets, "blockDeviceMappings": p.disks(os),
		"metadataOptions": Values{"httpEndpoint": "enabled", "httpTokens": "required", "httpPutResponseHopLimit": 1},
	})
	if p.MaxPods > 0 {
		spec["kubelet"] = Values{"maxPods": p.MaxPods}
	}
	if text, _ := p.asGroup().renderUserData(nil, false, p.machineProxy(&p.Vpc, &p.Cluster)); text != "" { // Validate has ruled a problem out
		spec["userData"] = text
	}
	return nodeClass{"karpenter.k8s.aws", "EC2NodeClass", spec}
}

func (p poolBuilder) disks(os nodeos.OS) (mappings []Values) {
	const systemGiB = 4 // for Bottlerocket's own disk, since Karpenter wants a size for each
	for _, disk := range os.Disks() {
		ebs := Values{"volumeType": defaultDiskType, "volumeSize": gibibytes(systemGiB), "encrypted": true, "deleteOnTermination": true}
		if disk.Data {
			ebs["volumeSize"] = gibibytes(p.DiskGiB)
		}
		if key := p.Karpenter.diskKey; key != "" {
			ebs["kmsKeyID"] = key
		}
		mappings = append(mappings, Values{"deviceName": disk.Device, "ebs": ebs})
	}
	return mappings
}

// autoModeClass takes the group that EKS made, which is the only one to which AWS's policy lets load balancers add their rules.
func (p poolBuilder) autoModeClass() nodeClass {
	disk, network := Values{"size": gibibytes(p.DiskGiB)}, Values{}
	if key := p.kmsKey(""); key != "" {
		disk["kmsKeyID"] = key
	}
	spec := p.placement(p.Cluster.ClusterSecurityGroupID).with(Values{"role": p.AutoMode.NodeRoleName, "ephemeralStorage": disk})
	proxy := p.machineProxy(&p.Vpc, &p.Cluster)
	if proxy.URL != "" {
		network["httpsProxy"], network["noProxy"] = proxy.URL, proxy.NoProxy
	}
	if p.Subnets == PublicSubnets {
		network["associatePublicIPAddress"] = true
	}
	if len(network) > 0 {
		spec["advancedNetworking"] = network
	}
	if proxy.Certificates != "" {
		spec["certificateBundles"] = []Values{{"name": "drydock", "data": base64.StdEncoding.EncodeToString([]byte(proxy.Certificates))}}
	}
	return nodeClass{autoModeGroup, "NodeClass", spec}
}
