//go:build engine

package engine_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/scan"
	"github.com/drydock/drydock/test/synth"
)

// accepted is a finding that stays. It covers only these checks, on resources
// that match a pattern, in examples whose text matches another.
type accepted struct{ checks, resources, example, reason string }

var askedFor = []accepted{
	{"AWS-0040 AWS-0041 CKV_AWS_39", `^aws_eks_cluster\.`, `(?m)^ +publicAccessCidrs: \[192\.0\.2\.1/32\]`,
		"The example has a public endpoint, which admits only the address that you put in `publicAccessCidrs`. Leave that out for none."},
	{"AWS-0054 CKV_AWS_2", `^aws_lb_listener\.nomad_ingress_http_`, `scheme: internal`,
		"The example's load balancer is internal and has no certificate. With `certificateArn` it serves HTTPS."},
	{"AWS-0164 CKV_AWS_130 CKV_AWS_88", `^aws_subnet\.network_public|^aws_launch_template\.`, `subnets: public`,
		"The example puts nodes in public subnets, where they need public addresses."},
	{"AWS-0104", `all-to-anywhere|client-network_to-anywhere|server-network_https`, `nodeGroups:|hyperpod:|nomad:|fargateProfiles:|autoMode:`,
		"The example gives its machines a way to the internet, by NAT or public subnets, for images and packages at addresses that change. With `nat: none` and private nodes they may send only to the VPC and S3."},
}

var otherCheckov = []accepted{
	{"CKV_AWS_25", `high-ports-from-control-plane`, "", "The rule admits the control plane's security group, which Checkov takes for every address."},
	{"CKV_AWS_339", `^aws_eks_cluster\.`, "", "The version is newer than this Checkov's list."},
	{"CKV_AWS_290 CKV_AWS_355", `nomad_.*inline-boot|fsx-csi_inline-provision`, "", "The SSM agent's calls, and the FSx driver's when it provisions, concern resources that do not exist before the deploy."},
	{"CKV_AWS_290 CKV_AWS_355", `load-balancer-controller_inline`, "", "The load balancer controller makes security groups and listeners that have no tag yet, as under the policy that its makers publish."},
	{"CKV_AWS_149 CKV_AWS_158 CKV_AWS_184 CKV_AWS_190", "", "", "It is encrypted with AWS's key. The file systems take your own in `kmsKeyArn`."},
	{"CKV_AWS_338", `^aws_cloudwatch_log_group\.`, "", "Logs are kept for 90 days unless you ask for more."},
	{"CKV_AWS_91 CKV_AWS_150", `^aws_lb\.`, "", "The load balancer holds no data, and keeps no access logs unless an override gives it a bucket."},
	{"CKV_AWS_124", `^aws_cloudformation_stack\.`, "", "Terraform reports the stack's events."},
	{"CKV_K8S_8 CKV_K8S_9 CKV_K8S_10 CKV_K8S_11 CKV_K8S_12 CKV_K8S_13 CKV_K8S_15 CKV_K8S_21 CKV_K8S_28 CKV_K8S_29 CKV_K8S_30 CKV_K8S_43", `^kubernetes_pod_v1\.lustre_sample`, `sample: true`,
		"The sample pod is a demonstration, with no probes, limits or security context. Leave `sample` out."},
}

const securityPreface = `# What the scanners find

` + "`make test`" + ` runs Trivy 0.70 and Checkov 3.2 on every example, with their built-in checks, and fails on any high or critical finding of
Trivy's, or any finding of Checkov's, that is not on this page. Offline, Checkov gives no severities. The page is made by ` + "`make scans`" + `.

The scanners get the stacks as HCL. On ` + "`cdk.tf.json`" + ` itself Trivy sees no nested block, and so wrongly reports missing encryption and IMDSv2,
and Checkov cannot read a JSON file that has a ` + "`required_version`" + `.
`

func TestScanners(t *testing.T) {
	dir := t.TempDir()
	for _, name := range synth.Examples(t) {
		scan.Copy(t, synth.Example(t, name).Dir, filepath.Join(dir, name))
	}
	known := slices.Concat(askedFor, otherCheckov)
	checks, examples := make([][]string, len(known)), make([][]string, len(known))
	var lesser []string
	for _, f := range append(scan.Trivy(t, dir), scan.Checkov(t, dir)...) {
		if f.Severity == "LOW" || f.Severity == "MEDIUM" {
			lesser = append(lesser, f.Check)
			continue
		}
		example, _, _ := strings.Cut(f.File, "/")
		i := slices.IndexFunc(known, func(a accepted) bool {
			return slices.Contains(strings.Fields(a.checks), f.Check) && regexp.MustCompile(a.resources).MatchString(f.Resource) &&
				regexp.MustCompile(a.example).MatchString(synth.ExampleText(t, example))
		})
		if i < 0 {
			t.Errorf("%s: %s: %s %s: %s", f.File, f.Resource, f.Severity, f.Check, f.Title)
			continue
		}
		checks[i], examples[i] = append(checks[i], f.Check), append(examples[i], example[:2])
	}

	list := func(texts []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(texts))), ", ")
	}
	var page strings.Builder
	page.WriteString(securityPreface)
	for i, a := range known {
		if heading, begins := map[int]string{0: "High and critical", len(askedFor): "Checkov's others"}[i]; begins {
			fmt.Fprintf(&page, "\n## %s\n\n| checks | examples | why it stays |\n|---|---|---|\n", heading)
		}
		if len(checks[i]) == 0 {
			t.Errorf("nothing is found for %s any more; remove it, unless a scanner has stopped reading the stacks", a.checks)
		}
		fmt.Fprintf(&page, "| %s | %s | %s |\n", list(checks[i]), list(examples[i]), a.reason)
	}
	fmt.Fprintf(&page, "\nTrivy's low and medium findings are %s: keys of your own for logs and secrets, access logs for buckets, and flow logs.\n", list(lesser))
	golden.File(t, synth.Root("docs", "security.md"), page.String())
}
