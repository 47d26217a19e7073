package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

const (
	adoptedNetwork = "network: {zones: [us-west-2a], existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a}}}"
	soundImports   = `cluster:
  aws_eks_cluster.demo: {id: demo, arguments: {name: demo, access_config: {authentication_mode: CONFIG_MAP}}}
addons:
  aws_eks_addon.ebs: {id: "demo:aws-ebs-csi-driver", arguments: {addon_name: aws-ebs-csi-driver}}
  aws_eks_pod_identity_association.web: {id: "demo,a-1", arguments: {namespace: default, service_account: web}}
`
)

func loadAdopted(t *testing.T, imports string, sections ...string) error {
	text := edited(append([]string{"nodeGroups", "imports: imports.yaml"}, sections...)...)
	file := synth.Project(t, strings.Replace(text, "network: {zones: [us-west-2a, us-west-2b]}", adoptedNetwork, 1))
	synth.Must(t, os.WriteFile(filepath.Join(filepath.Dir(file), "imports.yaml"), []byte(imports), 0o600))
	_, faults := config.Load(file)
	return faults.Err()
}

// A cluster that Drydock would refuse to create is live all the same.
func TestAnAdoptedClusterIsNeverLockedOut(t *testing.T) {
	for _, sections := range [][]string{nil, {`cluster: {version: "1.21"}`}, {`cluster: {version: "1.99"}`}, {"addons: {metricsServer: {}}"}} {
		if err := loadAdopted(t, soundImports, sections...); err != nil {
			t.Errorf("%s: %v", sections, err)
		}
	}
}

func TestAdoptionMistakes(t *testing.T) {
	const nodes = "nodes:\n  "
	for want, c := range map[string]struct{ imports, section string }{
		`name: "other" is not the name of the imported cluster`:                      {section: "name: other"},
		"cluster.publicAccessCidrs: is not read":                                     {section: cluster("publicAccessCidrs: [0.0.0.0/0]")},
		"cluster: is missing, and imports needs it":                                  {section: "cluster"},
		"network.existing: is missing":                                               {section: "network: {zones: [us-west-2a]}"},
		"addons.ebsCsi: is imported too":                                             {section: "addons: {ebsCsi: {}}"},
		"addons.coredns: is not read":                                                {section: "addons: {coredns: {version: v1.2.3}}"},
		`identities.web: "default/web" has an imported role`:                         {section: "identities: {web: {namespace: default, policies: [ReadOnlyAccess]}}"},
		"nodeGroups.b.selfManaged: needs access entries":                             {section: small("selfManaged: true")},
		"nodeGroups.b.efa: needs a security group":                                   {section: group("instanceTypes: [p4d.24xlarge], min: 1, efa: true")},
		"imports.yaml:6:1: volumes":                                                  {imports: "volumes: {}"},
		`"helm_release.x" is not the address of an AWS resource`:                     {imports: nodes + "helm_release.x: {}"},
		`imports.yaml:7:23: nodes["aws_eip.a"].after[0]: "aws_eip.b" is not a resou`: {imports: nodes + "aws_eip.a: {after: [aws_eip.b]}"},
		"must itself come after":                                                     {imports: nodes + "aws_eip.a: {after: [aws_eip.b]}\n  aws_eip.b: {after: [aws_eip.a]}"},
		"is already imported by aws_eip.a":                                           {imports: nodes + "aws_eip.a: {id: e}\n  aws_eip.b: {id: e}"},
		`"provisioner" is Terraform's own`:                                           {imports: nodes + "aws_eip.a: {arguments: {provisioner: x}}"},
		"is not the path of an argument":                                             {imports: nodes + `aws_eip.a: {ignoreChanges: ["${x}"]}`},
	} {
		err := loadAdopted(t, soundImports+c.imports, strings.FieldsFunc(c.section, func(r rune) bool { return r == '\n' })...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
	for imports, want := range map[string]string{
		"nodes: {}": "has no aws_eks_cluster",
		"cluster: {aws_eks_cluster.demo: {arguments: {name: demo, version: '1.30'}}}": "set cluster.version",
	} {
		if err := loadAdopted(t, imports); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}
