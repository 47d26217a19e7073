package doctor_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

// regionWithGaps has one version of each add-on but adot, and three endpoint services on two pages.
func regionWithGaps(t *testing.T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/addons/supported-versions" && r.FormValue("addonName") == "adot":
			fmt.Fprint(w, `{"addons": []}`)
		case r.URL.Path == "/addons/supported-versions":
			fmt.Fprint(w, `{"addons": [{"addonVersions": [{"addonVersion": "v9.1.0-eksbuild.1"},
				{"addonVersion": "v9.0.0-eksbuild.1", "compatibilities": [{"clusterVersion": "1.35", "defaultVersion": true}]}]}]}`)
		case r.URL.Path == "/addons/configuration-schemas":
			fmt.Fprintf(w, `{"configurationSchema": %q}`, `{"type": "object", "additionalProperties": false, "properties": {"replicaCount": {"type": "integer"}}}`)
		case r.Header.Get("X-Amz-Target") != "" || r.FormValue("Action") != "DescribeVpcEndpointServices":
			smallAccount(t)(w, r)
		case r.FormValue("NextToken") == "":
			fmt.Fprint(w, `<Response><serviceNameSet><item>com.amazonaws.us-east-1.sqs</item></serviceNameSet><nextToken>more</nextToken></Response>`)
		default:
			fmt.Fprint(w, `<Response><serviceNameSet><item>com.amazonaws.iam</item><item>aws.sagemaker.us-east-1.studio</item></serviceNameSet></Response>`)
		}
	}
}

func TestItAsksWhatTheRegionOffersToday(t *testing.T) {
	platform, faults := config.Load(synth.Project(t, `
name: demo
region: us-east-1
network: {zones: [us-east-1a, us-east-1e], endpoints: [iam, sqs, studio, bedrock]}
cluster: {version: "1.35"}
nodeGroups: {general: {instanceTypes: [m7i.large], min: 2}}
addons:
  coredns: {values: {replicaCount: 3}}
  kubeProxy: {version: v1.35.0-eksbuild.1}
  eks:
    adot: {}
    vendor_agent: {values: {replicaCont: 3}}
`))
	synth.Must(t, faults.Err())
	_, out := examine(t, regionWithGaps(t), platform)
	for _, want := range []string{
		"error    VPC endpoints: us-east-1 has none for bedrock;",
		"ok       addons.coredns: EKS offers coredns v9.0.0-eksbuild.1",
		"error    addons.kubeProxy: EKS does not offer v1.35.0-eksbuild.1 for Kubernetes 1.35; remove `version` to get v9.0.0-eksbuild.1",
		"error    addons.eks.adot: EKS offers no adot",
		"error    addons.eks.vendor_agent: values.replicaCont",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is missing from:\n%s", want, out)
		}
	}
}
