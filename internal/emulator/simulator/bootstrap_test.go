package simulator

import (
	"cmp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/catalog/instances"
)

func TestUserDataMustSuitTheImageAndNameTheCluster(t *testing.T) {
	cluster := &types.Cluster{
		Name: new("demo"), Endpoint: new("https://api"), CertificateAuthority: &types.Certificate{Data: new("Q0E=")},
		KubernetesNetworkConfig: &types.KubernetesNetworkConfigResponse{ServiceIpv4Cidr: new("172.20.0.0/16")},
	}
	const (
		nodeConfig = "kind: NodeConfig\nspec: {cluster: {name: demo, apiServerEndpoint: 'https://api', certificateAuthority: Q0E=, cidr: 172.20.0.0/16}}"
		settings   = "[settings.kubernetes]\ncluster-name = 'demo'\napi-server = 'https://api'\ncluster-certificate = 'Q0E='"
	)
	for _, c := range []struct {
		text                 string
		bottlerocket, merged bool
		want                 string
	}{
		{text: nodeConfig},
		{text: settings, bottlerocket: true},
		{text: "", want: "names no cluster"},
		{text: "#!/bin/sh\n/etc/eks/bootstrap.sh demo", want: "calls bootstrap.sh"},
		{text: strings.Replace(nodeConfig, "172.20", "10.0", 1), want: `gives "10.0.0.0/16" for the cluster's service CIDR`},
		{text: nodeConfig, bottlerocket: true, want: "not TOML"},
		{text: nodeConfig, merged: true, want: "MIME"},
	} {
		k, err := readUserData(c.text)
		err = cmp.Or(err, k.checkFormat(c.bottlerocket, c.merged), k.checkTarget(cluster))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v; want %q", c.text, err, c.want)
		}
	}
}

func TestPodLimits(t *testing.T) {
	for _, c := range []struct {
		kubelet      kubelet
		instanceType string
		want         int64
	}{
		{kubelet{}, "m7i.4xlarge", 234},
		{kubelet{managed: true}, "m7i.4xlarge", 110},
		{kubelet{managed: true}, "m7i.16xlarge", 250},
		{kubelet{managed: true}, "t3.small", 11},
		{kubelet{managed: true, maxPods: 99}, "t3.small", 99},
	} {
		facts, _ := instances.Lookup(c.instanceType)
		if _, room := c.kubelet.room(facts); room.Pods().Value() != c.want {
			t.Errorf("%s with %+v holds %s pods, not %d", c.instanceType, c.kubelet, room.Pods(), c.want)
		}
	}
}
