package stacks_test

import (
	"encoding/base64"
	"os"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/ops/protection"
	"github.com/drydock/drydock/test/synth"
)

const regional, oneZone = "05-nomad-efs", "08-nomad-one-zone"

func TestNomadStacksExistOnlyIfNeeded(t *testing.T) {
	const ours = "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b]}\n"
	const theirs = "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a], existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a}}}\n"
	const efs = "nomad: {efs: {volumes: {a: {}}}}\n"
	for yaml, want := range map[string]string{
		ours + "nomad: {}":                      "network nomad<network",
		ours + efs:                              "network efs<network nomad<network,efs",
		theirs + efs:                            "efs nomad<efs",
		ours + efs + "cluster: {version: 1.36}": "network efs<network cluster<network nomad<network,efs",
		ours + "nomad: {}\nretire: [efs]":       "network nomad<network efs<network,nomad",
		ours + "retire: [efs, nomad]":           "network nomad<network efs<network,nomad",
	} {
		if got := order(synth.Platform(t, yaml)); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", yaml, got, want)
		}
	}

	grants := synth.Platform(t, theirs+`nomad: {efs: {volumes: {a: {}}}, existing: {roleArn: "arn:aws:iam::123456789012:role/team/clients", securityGroupId: sg-00000001}}`).Stack("nomad")
	requireCount(t, grants, "aws_*", 2)
	grants.Expect("aws_iam_role_policy.*", map[string]string{"role": "clients"})
	grants.Expect("aws_vpc_security_group_ingress_rule.*", map[string]string{"referenced_security_group_id": "sg-00000001"})
}

func TestEfsAdmitsOnlyNfsFromTheClients(t *testing.T) {
	output := synth.Example(t, regional)
	requireCount(t, output.Stack("efs"), "aws_vpc_security_group_*", 0)
	nomad := output.Stack("nomad")
	nomad.Expect("aws_vpc_security_group_ingress_rule.*nfs*", map[string]string{
		"ip_protocol": "tcp", "from_port": "2049", "to_port": "2049", "cidr_ipv4": "null",
		"referenced_security_group_id": "${" + nomad.One("aws_security_group.nomad_client*").Address + ".id}",
	})
	for _, grant := range []string{"aws_vpc_security_group_*", "aws_iam_role_policy.nomad_clients_*"} {
		nomad.RequireOrder(grant, "aws_autoscaling_group.nomad_clients_*")
	}
}

func TestEveryClientZoneHasAMountTarget(t *testing.T) {
	for want, output := range map[int]synth.Output{
		3: synth.Example(t, regional),
		2: variant(t, regional, "", "count: 2,", "count: 2, zones: [ap-northeast-2a, ap-northeast-2c],"),
		1: synth.Example(t, oneZone),
	} {
		efs, subnets := output.Stack("efs"), output.Stack("nomad").One("aws_autoscaling_group.nomad_clients_*").At("vpc_zone_identifier").JSON()
		requireCount(t, efs, "aws_efs_mount_target.*", want)
		for _, target := range efs.All("aws_efs_mount_target.*") {
			requireContains(t, subnets, target.At("subnet_id").JSON())
		}
		if got := strings.Count(subnets, "private_subnet_ids"); got != want {
			t.Errorf("the clients are in %d zones, want %d", got, want)
		}
		efs.RequireOrder("aws_efs_mount_target.*", "terraform_data.*mountable*")
		requireContains(t, efs.One("data.aws_vpc.*").At("lifecycle").JSON(), "self.enable_dns_support", "self.enable_dns_hostnames")
	}
	synth.Example(t, oneZone).Stack("efs").Expect("aws_efs_file_system.*", map[string]string{"availability_zone_name": "us-west-2b"})
}

func TestEfsDemandsTLSAndIAMAndTheVolumesUseThem(t *testing.T) {
	output := synth.Example(t, regional)
	efs := output.Stack("efs")
	efs.Expect("aws_efs_file_system.*", map[string]string{"encrypted": "true", "lifecycle.prevent_destroy": "true"})
	efs.Expect("aws_efs_backup_policy.*", map[string]string{"backup_policy.status": "ENABLED"})
	policy := efs.One("aws_efs_file_system_policy.*").At("policy").Text()
	requireContains(t, policy, `"Deny"`, "aws:SecureTransport")
	if strings.Contains(policy, "Allow") || strings.Contains(policy, "role") {
		t.Errorf("the policy allows something, or names a role: %s", policy)
	}
	for _, text := range []string{efs.At("output", "volume_specs", "value", "cache").Text(), output.Stack("nomad").One("local.nomad_setup-script_*").Text()} {
		requireContains(t, text, `mount_flags = ["iam"]`)
	}
	if rights := efs.At("output", "client_policy", "value").Text(); !strings.Contains(rights, "AccessPointArn") || strings.Contains(rights, "RootAccess") {
		t.Errorf("the clients' rights are not those of their access points: %s", rights)
	}
	root := variant(t, regional, "", "uid: 999", "uid: 0").Stack("efs")
	requireContains(t, root.At("output", "client_policy", "value").Text(), "ClientRootAccess")
}

func TestEfsProtectionIsLifted(t *testing.T) {
	variant(t, regional, "protect: false").Stack("efs").Expect("aws_efs_file_system.*", map[string]string{"lifecycle.prevent_destroy": "false"})
	platform, faults := config.Load(synth.Project(t, synth.ExampleText(t, regional)))
	synth.Must(t, faults.Err())
	platform.Nomad.Efs.Protect = new(true)
	protection.SwitchOff(platform)
	if *platform.Resolve().FileSystem(stackgraph.Efs).Efs.Protect {
		t.Error("SwitchOff leaves the file system protected")
	}
}

func TestNomadSecretsStayOutOfTerraformAndAwayFromClients(t *testing.T) {
	nomad := synth.Example(t, regional).Stack("nomad")
	requireCount(t, nomad, "*aws_secretsmanager_secret_version*", 0)
	requireCount(t, nomad, "aws_secretsmanager_secret.*", 3)
	for _, secret := range nomad.All("aws_secretsmanager_secret.*") {
		nomad.Expect(secret.Address, map[string]string{"name": "null", "recovery_window_in_days": "0"})
	}
	allowed, denied, _ := strings.Cut(nomad.One("aws_iam_role_policy.nomad_clients_inline-secrets_*").At("policy").Text(), `"Deny"`)
	requireContains(t, denied, "servers-secret", "operator-secret")
	for _, text := range []string{allowed, nomad.One("local.nomad_clients_user-data_*").Text()} {
		if strings.Contains(text, "servers-secret") || strings.Contains(text, "operator-secret") {
			t.Errorf("clients are given the servers' secrets: %s", text)
		}
	}
	for _, template := range nomad.All("aws_launch_template.*") {
		nomad.Expect(template.Address, map[string]string{"key_name": "null", "network_interfaces.0.associate_public_ip_address": "false"})
	}
	if strings.Contains(nomad.One("aws_autoscaling_group.nomad_clients_*").At("tag").JSON(), "drydock:nomad-server") {
		t.Error("clients would be discovered as servers")
	}
}

func TestAnOldServerGoesOnlyAfterTheNewOneHasJoined(t *testing.T) {
	nomad := synth.Example(t, regional).Stack("nomad")
	nomad.Expect("aws_autoscaling_group.nomad_servers_*", map[string]string{
		"instance_refresh.preferences.min_healthy_percentage": "100",
		"instance_refresh.preferences.max_healthy_percentage": "110",
		"initial_lifecycle_hook.0.lifecycle_transition":       "autoscaling:EC2_INSTANCE_LAUNCHING",
		"initial_lifecycle_hook.0.default_result":             "ABANDON",
		"initial_lifecycle_hook.1.lifecycle_transition":       "autoscaling:EC2_INSTANCE_TERMINATING",
	})
	nomad.RequireOrder("aws_iam_role_policy.nomad_servers_*", "aws_autoscaling_group.*")
	nomad.RequireOrder("aws_autoscaling_group.*", "aws_ssm_association.*")
}

func TestJobsDoNotReplaceMachines(t *testing.T) {
	with, without := synth.Example(t, oneZone).Stack("nomad"), variant(t, oneZone, "", "  jobs: [jobs/site.nomad.hcl]\n", "", "sample: true", "").Stack("nomad")
	for _, userData := range with.All("local.*user-data*") {
		if without.One(userData.Address).Text() != userData.Text() {
			t.Errorf("%s follows the jobs", userData.Address)
		}
	}
	job, err := os.ReadFile(synth.Root("examples", "jobs", "site.nomad.hcl"))
	synth.Must(t, err)
	script := with.One("local.nomad_setup-script_*")
	requireContains(t, script.Text(), base64.StdEncoding.EncodeToString(job))
	requireContains(t, with.One("aws_ssm_document.*").At("name").Text(), "sha256("+script.Address+")")
}

func TestCommandsQuoteTheProfile(t *testing.T) {
	for profile, want := range map[string]string{"ops": `--profile 'ops' `, "Jo's $team": `--profile "Jo's \$team" `} {
		nomad := variant(t, oneZone, "profile: "+profile).Stack("nomad")
		requireContains(t, nomad.At("output", "token_command", "value").Text(), want)
	}
}
