package config_test

import (
	"fmt"
	"testing"
)

func addons(options string) string { return "addons: {" + options + "}" }

const sealed = "network: {zones: [us-west-2a, us-west-2b], nat: none}"

func TestAddonMistakes(t *testing.T) {
	const gpu = "instanceTypes: [g6e.12xlarge], min: 1, zones: [%s], efa: true"
	requireOneFault(t, map[string]faultCase{
		"name lacks prefix":  {sections(addons("eks: {ebs-csi-driver: {}}")), `addons.eks.ebs-csi-driver: ...did you mean aws-ebs-csi-driver?`},
		"has its own key":    {sections(addons("eks: {aws-ebs-csi-driver: {}}")), "addons.eks.aws-ebs-csi-driver: ...addons.ebsCsi"},
		"role for no one":    {sections(addons("eks: {adot: {namespace: otel, policies: [AWSXrayWriteOnlyAccess]}}")), "addons.eks.adot.serviceAccount: is missing"},
		"renamed account":    {sections(addons("loadBalancerController: {values: {serviceAccount: {name: lbc}}}")), `addons.loadBalancerController.values.serviceAccount.name: "lbc" is not aws-load-balancer-controller`},
		"binding":            {sections(addons("efsCsi: {binding: oidc}")), "addons.efsCsi.binding: ...podIdentity, irsa"},
		"retired repository": {sections(addons("istio: {repository: https://istio-release.storage.googleapis.com/charts}")), "addons.istio.repository: ...retired"},
		"unknown namespace":  {sections(addons("istio: {inject: [web]}")), "addons.istio.inject[0]: ...not a namespace"},
		"mesh in the system": {sections(addons("istio: {inject: [kube-system]}")), "addons.istio.inject[0]: ...the mesh itself needs"},
		"values of no chart": {sections(addons("istio: {values: {meshConfig: {}}}")), "addons.istio.values.meshConfig: ...base, istiod"},
		"Istio's namespace":  {sections(addons("istio: {}"), "namespaces: {istio-system: {}}"), "namespaces.istio-system: ...belongs to addons.istio"},
		"installed twice":    {sections(addons("istio: {}"), "charts: {istiod: {chart: ./charts/hello}}"), "charts.istiod: ...addons.istio"},
		"no way to images":   {sections(sealed, addons("istio: {}")), "addons.istio: ...imageMirror"},
		"no way for plugin":  {sections(sealed, group("instanceTypes: [g5.xlarge], min: 1")), "addons.nvidiaDevicePlugin: ...imageMirror"},
		"EFA image in China": {
			sections("region: cn-north-1", "network: {zones: [cn-north-1a, cn-north-1b]}", group(fmt.Sprintf(gpu, "cn-north-1a"))),
			"addons.efaDevicePlugin.imageRegistry: ...another partition",
		},
		"gateway, no subnets": {
			sections("network: {zones: [us-west-2a, us-west-2b], existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}}}", addons("istio: {gateway: public}")),
			"addons.istio.gateway: ...public subnets",
		},
		"label too long for a tag": {
			sections(addons("clusterAutoscaler: {}"), small("selfManaged: true, max: 2, labels: {a-rather-long-prefix.example.com/and-a-name-that-is-long-enough-to-overflow-the-tag-key: x}")),
			"nodeGroups.b.labels[...at most 82",
		},
	}, false)
}

func TestIdentityMistakes(t *testing.T) {
	const web = "identities: {web: {policies: [AmazonS3ReadOnlyAccess]}}"
	chart := func(options string) string { return "charts: {a: {chart: ./charts/hello, " + options + "}}" }
	requireOneFault(t, map[string]faultCase{
		"unknown identity": {sections(web, chart("identity: webb")), "charts.a.identity: ...use one of web"},
		"other namespace":  {sections(web, chart("identity: web, namespace: kube-public")), `charts.a.namespace: "kube-public" is not default`},
		"other account":    {sections(web, chart("identity: web, values: {serviceAccount: {name: app}}")), `charts.a.values.serviceAccount.name: "app" is not web`},
		"two roles":        {sections("identities: {a: {serviceAccount: web}, web: {}}"), `identities.web: "default/web" already belongs to identities.a`},
		"add-on's account": {sections(addons("ebsCsi: {}"), "identities: {ebs-csi-controller-sa: {namespace: kube-system}}"), "identities.ebs-csi-controller-sa: ...addons.ebsCsi"},
		"no resources":     {sections("identities: {a: {allow: [{actions: [s3:GetObject]}]}}"), "identities.a.allow[0].resources: is missing"},
		"bucket, not ARN":  {sections("identities: {a: {allow: [{actions: [s3:GetObject], resources: [s3://data]}]}}"), "identities.a.allow[0].resources[0]: ...not an ARN"},
		"no namespace":     {sections("identities: {a: {namespace: web}}"), "identities.a.namespace: ...not a namespace"},
	}, false)
}

func TestAddonWarnings(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"misspelt add-on":  {sections(addons("eks: {cert-manger: {}}")), "addons.eks.cert-manger: ...did you mean cert-manager?"},
		"no permissions":   {sections(addons("eks: {external-dns: {}}")), "addons.eks.external-dns.policies: is missing"},
		"nothing to scale": {sections(addons("clusterAutoscaler: {}")), "addons.clusterAutoscaler: has no group"},
		"mixed sizes":      {sections(addons("clusterAutoscaler: {}"), group("instanceTypes: [m7i.large, m7i.xlarge], max: 2")), "nodeGroups.b.instanceTypes[1]: ...not the size"},
		"old Istio":        {sections(addons("istio: {version: 1.29.2}")), "addons.istio.version: ...1.31 to 1.35, not 1.36"},
	}, true)
}
