package stacks_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/test/synth"
)

// These hold apart from the snapshots, so that renewing those cannot wave a fault through.
func TestEveryExampleIsSecure(t *testing.T) {
	for _, example := range synth.Examples(t) {
		t.Run(example, func(t *testing.T) {
			output := synth.Example(t, example)
			output.Stack("network").Expect("aws_default_security_group.*", map[string]string{"ingress": "null", "egress": "null"})
			for _, described := range output.Stacks {
				requireSecureStack(t, output.Stack(described.Name), described.Name)
			}
			if !strings.Contains(order(output), "cluster") {
				return // Nomad's own are in nomad_test.go
			}
			cluster := output.Stack("cluster")
			cluster.Expect("aws_eks_cluster.*", map[string]string{
				"vpc_config.endpoint_private_access":                        "true",
				"encryption_config.resources":                               `["secrets"]`,
				"enabled_cluster_log_types":                                 `["api","audit","authenticator","controllerManager","scheduler"]`,
				"deletion_protection":                                       "true",
				"lifecycle.prevent_destroy":                                 "true",
				"upgrade_policy.support_type":                               "EXTENDED",
				"access_config.bootstrap_cluster_creator_admin_permissions": "false",
			})
			cluster.Expect("aws_kms_key.*", map[string]string{"enable_key_rotation": "true", "lifecycle.prevent_destroy": "true"})
			cluster.Expect("local_sensitive_file.*", map[string]string{"file_permission": "0600"})
			if tagged := strings.Count(cluster.At("resource", "aws_security_group").JSON(), "kubernetes.io/cluster/"); tagged != 1 {
				t.Errorf("%d security groups have the cluster's tag, want 1", tagged)
			}
		})
	}
}

func requireSecureStack(t *testing.T, stack synth.Stack, name string) {
	t.Helper()
	for _, rule := range stack.All("aws_vpc_security_group_ingress_rule.*") {
		if strings.HasSuffix(rule.At("cidr_ipv4").Text(), "/0") {
			t.Errorf("%s is open to the world", rule.Address)
		}
	}
	for _, group := range stack.All("aws_security_group.*") {
		stack.Expect(group.Address, map[string]string{"ingress": "null", "egress": "null"})
	}
	for _, template := range stack.All("aws_launch_template.*") {
		stack.Expect(template.Address, map[string]string{"metadata_options.http_tokens": "required", "metadata_options.http_put_response_hop_limit": "1"})
		disks := template.At("block_device_mappings").JSON()
		if count := strings.Count(disks, "device_name"); count == 0 || count != strings.Count(disks, `"encrypted":"true"`) {
			t.Errorf("%s has a disk that is not encrypted", template.Address)
		}
	}
	for provider, connection := range map[string]synth.Block{
		"kubernetes": stack.At("provider", "kubernetes", "0"),
		"helm":       stack.At("provider", "helm", "0", "kubernetes"),
	} {
		switch {
		case connection.JSON() == "null":
		case name == "network" || name == "cluster":
			t.Errorf("the %s stack has the %s provider", name, provider)
		case connection.At("token").JSON() != "null" || !strings.Contains(connection.At("exec").JSON(), "get-token"):
			t.Errorf("%s in %s does not authenticate by exec", provider, name)
		}
	}
}

func TestEndpointAccess(t *testing.T) {
	synth.Example(t, "06-private").Stack("cluster").Expect("aws_eks_cluster.*", map[string]string{"vpc_config.endpoint_public_access": "false"})
	output := variant(t, "01-eks", "", "[192.0.2.1/32]", "[203.0.113.0/24]\n  privateAccessCidrs: []\n  proxyUrl: socks5://localhost:1080")
	cluster := output.Stack("cluster")
	cluster.Expect("aws_eks_cluster.*", map[string]string{"vpc_config.endpoint_private_access": "true", "vpc_config.public_access_cidrs": `["203.0.113.0/24"]`})
	requireCount(t, cluster, "aws_vpc_security_group_ingress_rule.eks_control-plane_*", 2) // from the two kinds of node
	requireContains(t, cluster.One("local_sensitive_file.*").At("content").Text(), `proxy-url: "socks5://localhost:1080"`)
	if got := strings.Count(output.Stack("addons").JSON(), "socks5://localhost:1080"); got != 7 {
		t.Errorf("the proxy is named %d times, want in two providers, the gate, the guard, the hook that keeps volumes and the two waits", got)
	}
}

func TestNodesSendOnlyWhereTheNetworkLeads(t *testing.T) {
	const version, public = `version: "1.36"`, "  system:\n    subnets: public\n"
	egress := func(cidrs string) []string { return []string{version, version + "\n  egressCidrs: " + cidrs} }
	for name, c := range map[string]struct {
		example string
		edits   []string
		want    string
	}{
		"NAT":              {"01-eks", nil, "0.0.0.0/0"},
		"no NAT":           {"06-private", nil, "10.40.0.0/16 s3"},
		"public nodes too": {"06-private", []string{"  system:\n", public}, "0.0.0.0/0"},
		"more ranges":      {"06-private", egress("[172.16.0.0/12, 10.40.0.0/16]"), "10.40.0.0/16 172.16.0.0/12 s3"},
		"opened":           {"06-private", egress("[172.16.0.0/12, 0.0.0.0/0]"), "0.0.0.0/0"},
	} {
		cluster := variant(t, c.example, "", c.edits...).Stack("cluster")
		for _, group := range []string{"nodes", "hyperpod"} {
			var peers []string
			for _, rule := range cluster.All("aws_vpc_security_group_egress_rule.eks_" + group + "_*") {
				if strings.Contains(rule.At("prefix_list_id").JSON(), "data.aws_prefix_list.eks_s3-addresses") {
					peers = append(peers, "s3")
				} else if rule.At("cidr_ipv4").JSON() != "null" {
					peers = append(peers, rule.At("cidr_ipv4").Text())
				}
			}
			if slices.Sort(peers); strings.Join(peers, " ") != c.want {
				t.Errorf("%s: the %s group may send to %v, want %s", name, group, peers, c.want)
			}
		}
	}
}

func TestClosedEgressWithOnlyNATIsRefused(t *testing.T) {
	text := strings.Replace(synth.ExampleText(t, "01-eks"), "cluster:\n", "cluster:\n  egressCidrs: []\n", 1)
	platform, err := app.Load(synth.Project(t, text), io.Discard)
	synth.Must(t, err)
	if _, err := app.Synth(platform, app.Places{}); err == nil || !strings.Contains(err.Error(), "node-registry-unreachable") || !strings.Contains(err.Error(), "lets HTTPS out") {
		t.Errorf("got %v", err)
	}
}

func TestProtectionIsLiftedAtTheTopOrInTheSection(t *testing.T) {
	const version = `version: "1.36"`
	for _, c := range []struct{ top, section, want string }{
		{"protect: false", "", "false"},
		{"", "protect: false", "false"},
		{"protect: false", "protect: true", "true"},
	} {
		cluster := variant(t, "01-eks", c.top, version, version+"\n  "+c.section).Stack("cluster")
		cluster.Expect("aws_eks_cluster.*", map[string]string{"deletion_protection": c.want, "lifecycle.prevent_destroy": c.want})
		cluster.Expect("aws_kms_key.*", map[string]string{"lifecycle.prevent_destroy": c.want})
	}
}

func TestDeployerIsAdminUntilSomeoneIsNamed(t *testing.T) {
	withEntry := func(options string) synth.Stack {
		return variant(t, "01-eks", "", "cluster:\n", "cluster:\n  access: {ops: {principal: \"arn:aws:iam::123456789012:role/ops\", "+options+"}}\n").Stack("cluster")
	}
	requireCount(t, withEntry("policy: clusterAdmin"), "aws_eks_access_entry.eks_deployer_*", 0)
	requireCount(t, withEntry("policy: clusterAdmin, namespaces: [apps]"), "aws_eks_access_entry.eks_deployer_*", 1)
	stack := withEntry("policy: view")
	stack.RequireOrder("terraform_data.eks_access-roster_*", "aws_eks_access_entry.*")
	pin := stack.One("terraform_data.eks_deployer_principal_*")
	stack.Expect(pin.Address, map[string]string{"lifecycle.ignore_changes": `["input"]`, "triggers_replace": "null"})
	stack.Expect("aws_eks_access_entry.eks_deployer_*", map[string]string{"principal_arn": "${" + pin.Address + ".input}"})
}

func TestCallerIsTheSameEverywhere(t *testing.T) {
	const role = "arn:aws:iam::123456789012:role/deploy"
	output := variant(t, "06-private", "account: 123456789012\nprofile: ops\nassumeRole: "+role)
	for _, described := range output.Stacks {
		stack := output.Stack(described.Name)
		requireContains(t, stack.At("provider", "aws").JSON(), `"allowed_account_ids":["123456789012"]`, `"profile":"ops"`, role, `"team":"research"`)
		requireContains(t, stack.At("terraform", "backend", "s3").JSON(), `"key":"sealed/eu-central-1/`+described.Name+`.tfstate"`,
			`"use_lockfile":true`, `"allowed_account_ids":["123456789012"]`, `"profile":"ops"`, role)
		for _, state := range stack.All("data.terraform_remote_state.*") {
			requireContains(t, state.JSON(), `"backend":"s3"`, `"profile":"ops"`, role)
		}
	}
	addons := output.Stack("addons")
	for _, provider := range []string{"kubernetes", "helm"} {
		requireContains(t, addons.At("provider", provider).JSON(), `"--region","eu-central-1"`, `"--profile","ops","--role-arn","`+role)
	}
	requireContains(t, addons.One("terraform_data.api_*").JSON(), `"CALLER_PROFILE":"ops"`, `"CALLER_ROLE":"`+role)
	requireContains(t, output.Stack("cluster").One("local_sensitive_file.*").At("content").Text(), `"--profile"`, `"ops"`, role, `"eu-central-1"`)
}

func TestEbsDriverHasItsOwnRole(t *testing.T) {
	addons := synth.Example(t, "01-eks").Stack("addons")
	role := addons.One("aws_iam_role.ebs-csi_*")
	addons.Expect("aws_eks_addon.ebs-csi_*", map[string]string{
		"addon_name":                                 "aws-ebs-csi-driver",
		"pod_identity_association.0.role_arn":        "${" + role.Address + ".arn}",
		"pod_identity_association.0.service_account": "ebs-csi-controller-sa",
	})
	requireContains(t, role.At("assume_role_policy").Text(), `"pods.eks.amazonaws.com"`, `"sts:TagSession"`, `"ebs-csi-controller-sa"`, ":cluster/demo")
	addons.Expect("kubernetes_storage_class_v1.*", map[string]string{"parameters": `{"csi.storage.k8s.io/fstype":"ext4","encrypted":"true","type":"gp3"}`, "volume_binding_mode": "WaitForFirstConsumer"})
	requireContains(t, addons.One("kubernetes_storage_class_v1.*").JSON(), `is-default-class":"true"`)
}

func TestIrsaBringsTheOidcProvider(t *testing.T) {
	requireCount(t, synth.Example(t, "01-eks").Stack("cluster"), "aws_iam_openid_connect_provider.*", 0)
	output := variant(t, "01-eks", "", "ebsCsi: {}", "ebsCsi: {binding: irsa}")
	requireCount(t, output.Stack("cluster"), "aws_iam_openid_connect_provider.*", 1)
	addons := output.Stack("addons")
	requireContains(t, addons.One("aws_iam_role.ebs-csi_*").At("assume_role_policy").Text(), "system:serviceaccount:kube-system:ebs-csi-controller-sa")
	requireContains(t, addons.One("aws_eks_addon.ebs-csi_*").At("service_account_role_arn").Text(), "aws_iam_role.ebs-csi_")
}
