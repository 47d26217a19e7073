package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/test/synth"
)

func access(options string) []string {
	return sections(cluster(`access: {web: {principal: "arn:aws:iam::123456789012:role/web", policy: admin, ` + options + "}}"))
}

func grant(options string) []string {
	return sections(`identities: {a: {allow: [{actions: ["s3:GetObject"], resources: ["*"], ` + options + "}]}}")
}

func TestAnEmptyValueNeverWidensAccess(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"no namespaces":             {access("namespaces: []"), "cluster.access.web.namespaces: is empty...whole cluster"},
		"null namespaces":           {access("namespaces: "), "cluster.access.web.namespaces: is empty...whole cluster"},
		"private ranges":            {sections(cluster("privateAccessCidrs: ")), "cluster.privateAccessCidrs: is empty...[]"},
		"egress ranges":             {sections(cluster("egressCidrs: ~")), "cluster.egressCidrs: is empty...[]"},
		"account":                   {sections("account:"), "account: is empty...any account"},
		"quoted account":            {sections(`account: ""`), "account: is empty"},
		"role":                      {sections("assumeRole:"), "assumeRole: is empty"},
		"profile":                   {sections("profile:"), "profile: is empty"},
		"nat":                       {sections("network: {zones: [us-west-2a, us-west-2b], nat: }"), "network.nat: is empty"},
		"key":                       {sections("lustre: {kmsKeyArn: }"), "lustre.kmsKeyArn: is empty"},
		"null conditions":           {grant("conditions: "), "identities.a.allow[0].conditions: is empty"},
		"no conditions":             {grant("conditions: {}"), "identities.a.allow[0].conditions: is empty"},
		"an empty operator":         {grant("conditions: {StringEquals: }"), "identities.a.allow[0].conditions.StringEquals: is empty"},
		"no values":                 {grant("conditions: {StringNotEquals: {k: []}}"), "identities.a.allow[0].conditions.StringNotEquals.k: is empty"},
		"an add-on's grant":         {sections(`addons: {efsCsi: {allow: [{actions: ["s3:*"], resources: ["*"], conditions: }]}}`), "addons.efsCsi.allow[0].conditions: is empty"},
		"identity namespace":        {sections("identities: {a: {namespace: }}"), "identities.a.namespace: is empty"},
		"prefix":                    {sections(`lustre: {repositories: {a: {bucket: mine, prefix: ""}}}`), "lustre.repositories.a.prefix: is empty"},
		"import":                    {sections("lustre: {repositories: {a: {import: }}}"), "lustre.repositories.a.import: is empty"},
		"export":                    {sections("lustre: {repositories: {a: {export: }}}"), "lustre.repositories.a.export: is empty"},
		"waiver":                    {sections("waivers: [{rule: service-cidr, reason: a, path: }]"), "waivers[0].path: is empty"},
		"its annotations as a list": {sections("addons: {istio: {gateway: internal, values: {gateway: {service: {annotations: []}}}}}"), "addons.istio.values.gateway.service.annotations: ...internet"},
		"internal gateway":          {sections("addons: {istio: {gateway: internal, values: {gateway: {service: {annotations: }}}}}"), "addons.istio.values.gateway.service.annotations: ...internet"},
	}, false)
}

func TestAnEmptyListThatNarrowsIsAccepted(t *testing.T) {
	_, faults := config.Load(synth.Project(t, edited(
		cluster("publicAccessCidrs: , privateAccessCidrs: [], egressCidrs: []"),
		"lustre: {repositories: {a: {import: [], export: []}, b: {bucket: mine, export: }}}",
	)))
	synth.Must(t, faults.Err())
}

func TestAnEmptyValueFromGoIsRefused(t *testing.T) {
	options := constructs.EksClusterOptions{Version: "1.36", Access: map[string]constructs.AccessOptions{
		"web": {Principal: "arn:aws:iam::123456789012:role/web", Policy: constructs.AccessAdmin, Namespaces: []string{}},
	}}
	vpc := constructs.Vpc{Zones: []string{"us-west-2a", "us-west-2b"}}
	if err := options.Validate(vpc).Err(); !strings.Contains(fmt.Sprint(err), "access.web.namespaces: is empty") {
		t.Errorf("got %v", err)
	}
}

func TestMorePublicRangesThanEKSTakes(t *testing.T) {
	var ranges []string
	for i := range 41 {
		ranges = append(ranges, fmt.Sprintf("203.0.113.%d/32", i))
	}
	requireOneFault(t, map[string]faultCase{
		"41": {sections(cluster("publicAccessCidrs: [" + strings.Join(ranges, ", ") + "]")), "cluster.publicAccessCidrs: ...40"},
	}, false)
}

func TestNoShippedFileOpensTheAPI(t *testing.T) {
	files := []string{synth.Root("drydock.yaml")}
	for _, name := range synth.Examples(t) {
		files = append(files, synth.Root("examples", name+".yaml"))
	}
	for _, file := range files {
		platform, faults := config.Load(file)
		synth.Must(t, faults.Err())
		if platform.Cluster != nil && len(platform.Cluster.PublicAccessCidrs) > 0 &&
			(len(platform.Cluster.PublicAccessCidrs) > 1 || !strings.Contains(fmt.Sprint(faults), "is a placeholder")) {
			t.Errorf("%s admits %s, and says %q", file, platform.Cluster.PublicAccessCidrs, faults)
		}
	}
}
