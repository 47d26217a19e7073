package stacks_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const ownKey = "arn:aws:kms:us-west-2:123456789012:key/ours"

func TestTheLandingZoneReachesEverything(t *testing.T) {
	output := variant(t, "09-everything", `
iam: {permissionsBoundary: org/workloads, path: /platform/, namePrefix: `+strings.Repeat("p", 32)+`}
kmsKeyArn: `+ownKey+`
ignoreTags: {keys: [Patch], prefixes: [org/]}
nodeProxy: {url: "http://10.1.2.3:3128", noProxy: [.corp.example]}
caBundle: `+synth.Root("test", "synth", "testdata", "ca.pem"), "  ebsCsi: {}", "  ebsCsi: {}\n  cloudWatch: {}")

	seen := map[string]bool{}
	for _, composed := range output.Stacks {
		stack := output.Stack(composed.Name)
		requireCount(t, stack, "aws_kms_key.*", 0)
		requireContains(t, stack.At("provider", "aws").JSON(), `"ignore_tags":[{"key_prefixes":["org/"],"keys":["Patch"]}]`)
		named := []string{`"path":"/platform/"`, `"name_prefix":"` + strings.Repeat("p", 32)}
		for pattern, parts := range map[string][]string{
			"aws_iam_role.*":                           append([]string{`account_id}:policy/org/workloads"`}, named...),
			"aws_iam_instance_profile.*":               named,
			"aws_cloudwatch_log_group.*":               {ownKey},
			"aws_launch_template.*":                    {ownKey},
			"aws_secretsmanager_secret.*":              {ownKey},
			"aws_s3_bucket_server_side_encryption_*":   {ownKey},
			"aws_*_file_system.*":                      {ownKey},
			"aws_eks_cluster.*":                        {ownKey},
			"kubernetes_storage_class_v1.ebs*":         {ownKey},
			"aws_iam_role_policy.nomad_*secrets-key*":  {ownKey, "secretsmanager.us-west-2.amazonaws.com"},
			"aws_iam_role_policy.hyperpod_inline-key*": {ownKey, "kms:Decrypt", "kms:CreateGrant"},
			"aws_cloudformation_stack.*":               {ownKey, "RootVolume", "Continuous"},
			"local.*user-data*": {
				"http://10.1.2.3:3128", "169.254.169.254", "10.90.0.0/16", ".corp.example", "drydock",
			},
			"local.*managed*user-data*":                          {"service_cidr", "outputs.endpoint", "169.254.170.23"},
			"aws_s3_object.hyperpod_on-create*":                  {"http://10.1.2.3:3128", "BEGIN CERTIFICATE", "move_to_disk"},
			"aws_eks_addon.*vpc-cni*":                            {"HTTPS_PROXY", "service_ipv4_cidr", "169.254.170.23"},
			"aws_eks_addon.ebs*":                                 {"http_proxy", "service_cidr"},
			"aws_vpc_security_group_egress_rule.nomad*to-proxy*": {`"10.1.2.3/32"`, `"to_port":3128`},
		} {
			blocks := stack.All(pattern)
			seen[pattern] = seen[pattern] || len(blocks) > 0
			for _, block := range blocks {
				requireContains(t, block.JSON(), parts...)
			}
		}
		for _, role := range stack.All("aws_iam_role.*") {
			if prefix := role.At("name_prefix").Text(); len(prefix)+26 > 64 {
				t.Errorf("%s leaves no room for Terraform's suffix", prefix)
			}
		}
	}
	for pattern, found := range seen {
		if !found {
			t.Errorf("nothing matches %s", pattern)
		}
	}
	if clients := output.Stack("nomad").One("aws_iam_role_policy.nomad_clients_inline-secrets-key*").JSON(); strings.Contains(clients,
		"operator") {
		t.Errorf("clients may decrypt the operator's secret: %s", clients)
	}
}

func TestAwsAuthNamesRolesWithoutTheirPath(t *testing.T) {
	rows := variant(t, "02-self-managed", "iam: {path: /platform/}").Stack("nodes").One("kubernetes_config_map_v1.*").At("data",
		"mapRoles").Text()
	if !strings.Contains(rows, ":role/${aws_iam_role.") || strings.Contains(rows, ".arn}") {
		t.Errorf("the rows are %s", rows)
	}
}

func TestEveryCallerHasTheSession(t *testing.T) {
	const role, keeper = "arn:aws:iam::123456789012:role/deploy", "arn:aws:iam::210987654321:role/state"
	output := variant(t, "09-everything", `
account: "123456789012"
assumeRole: `+role+`
externalId: id-of-platform
sessionName: pipeline
state: {s3: {bucket: states, keyPrefix: teams/a/, assumeRole: `+keeper+`, externalId: id-of-state}}`)
	for _, composed := range output.Stacks {
		stack := output.Stack(composed.Name)
		backend := stack.At("terraform", "backend", "s3")
		requireContains(t, backend.JSON(), `"key":"teams/a/everything/us-west-2/`+composed.Name+`.tfstate"`, keeper, "id-of-state")
		if backend.At("allowed_account_ids").Text() != "null" {
			t.Errorf("the backend would refuse the state's account: %s", backend.JSON())
		}
		for _, state := range stack.All("data.terraform_remote_state.*") {
			requireContains(t, state.JSON(), "teams/a/everything/", keeper, "id-of-state")
		}
		requireContains(t, stack.One("data.local_command.*").JSON(), keeper, "id-of-state")
		blocks := stack.All("*")
		for _, section := range []string{"provider", "output"} {
			for _, name := range stack.At(section).Keys() {
				blocks = append(blocks, stack.At(section, name))
			}
		}
		for _, block := range blocks {
			if strings.Contains(block.JSON(), role) {
				requireContains(t, block.JSON(), "id-of-platform", "pipeline")
			}
		}
	}
}

func TestTheCniTakesItsPolicyFromTheNodes(t *testing.T) {
	for binding, first := range map[string]string{"podIdentity": "aws_eks_addon.*pod-identity-agent*",
		"irsa": "aws_iam_openid_connect_provider.*"} {
		output := variant(t, "01-eks", "", "  ebsCsi: {}", "  vpcCni: {binding: "+binding+"}")
		requireCount(t, output.Stack("nodes"), "*AmazonEKS_CNI_Policy*", 0)
		cluster := output.Stack("cluster")
		cluster.RequireOrder("aws_iam_role_policy_attachment.*AmazonEKS_CNI_Policy*", "aws_eks_addon.*vpc-cni*")
		cluster.RequireOrder(first, "aws_eks_addon.*vpc-cni*")
	}
}

func TestTheLatestVersionIsHeld(t *testing.T) {
	addons := variant(t, "01-eks", "", "  ebsCsi: {}", "  coredns: {version: latest, tags: {team: dns}}").Stack("addons")
	addons.Expect("data.aws_eks_addon_version.coredns*", map[string]string{"most_recent": "true"})
	addons.Expect("terraform_data.coredns_version*", map[string]string{
		"lifecycle.ignore_changes": `["input"]`, "triggers_replace.3": "latest",
	})
	addons.RequireOrder("terraform_data.coredns_version*", "aws_eks_addon.coredns*")
	addons.Expect("aws_eks_addon.coredns*", map[string]string{"tags.team": "dns"})
}
