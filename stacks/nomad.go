package stacks

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/synth/tftext"
)

var (
	nomadRolesOutput     = output{"role_arns", "The roles of the servers and the clients"}
	nomadGroupsOutput    = output{"security_group_ids", "The security groups of the servers and the clients"}
	nomadScalingOutput   = output{"auto_scaling_group_names", "The Auto Scaling groups of the servers and the clients"}
	nomadSecretOutput    = output{"operator_secret_arn", "The secret with the management token and the CA certificate"}
	nomadDocumentOutput  = output{"setup_document", "The SSM document that sets the cluster up"}
	nomadTunnelOutput    = output{"tunnel_command", "Brings the UI and the API to https://localhost:4646"}
	nomadTokenOutput     = output{"token_command", "Prints the management token, for NOMAD_TOKEN"}
	nomadCAOutput        = output{"ca_command", "Prints the CA certificate, for the file in NOMAD_CACERT"}
	nomadCheckOutput     = output{"check_command", "Says whether the cluster is ready, which a finished apply does not prove"}
	nomadIngressOutput   = output{"ingress_dns_name", "The address of the load balancer"}
	nomadZoneOutput      = output{"ingress_zone_id", "Its hosted zone, for an alias record"}
	nomadSnapshotsOutput = output{"snapshots_document", "The SSM document that saves and restores snapshots"}
	nomadListOutput      = output{"backups_command", "Lists the snapshots"}
	nomadRestoreOutput   = output{"restore_command", "Restores the snapshot that the variable SNAPSHOT names"}
)

func fillNomad(s *stack) error {
	if existing := s.options.Nomad.Existing; existing != nil {
		_, err := s.readEfs().AllowMountFrom(s.scope, "existing-clients", *existing)
		return err
	}
	nomad, err := constructs.NewNomadCluster(s.scope, "nomad", constructs.NomadClusterProps{
		NomadClusterOptions: s.options.Nomad.NomadClusterOptions, Name: s.Name, Region: s.Region,
		Vpc: s.readVpc(), Storage: s.readEfs(), Tags: s.Tags, Backups: s.readNomadBackups(), AwaitServers: true, Credentials: s.Credentials,
	})
	if err != nil {
		return err
	}
	machines := map[string]constructs.NomadMachines{"servers": nomad.Servers, "clients": nomad.Clients}
	for name, pool := range nomad.NodePools {
		machines["pool-"+name] = pool
	}
	roles, groups, scaling := map[string]string{}, map[string]string{}, map[string]string{}
	for key, some := range machines {
		roles[key], groups[key], scaling[key] = some.RoleArn, some.SecurityGroupID, some.AutoScalingGroupName
	}
	if nomad.Ingress != nil {
		groups["ingress"] = nomad.Ingress.SecurityGroupID
		publish(s, nomadIngressOutput, nomad.Ingress.DNSName)
		publish(s, nomadZoneOutput, nomad.Ingress.ZoneID)
	}
	publish(s, nomadRolesOutput, roles)
	publish(s, nomadGroupsOutput, groups)
	publish(s, nomadScalingOutput, scaling)
	publish(s, nomadSecretOutput, nomad.OperatorSecretArn)
	publish(s, nomadDocumentOutput, nomad.SetupDocument)
	return s.publishNomadCommands(nomad)
}

// publishNomadCommands look a server up when they are run, since servers come and go.
func (s *stack) publishNomadCommands(nomad *constructs.NomadCluster) error {
	aws, asRole := "aws --region "+s.Region, "%s"
	if s.Profile != "" {
		profile, err := syntax.Quote(s.Profile, syntax.LangPOSIX)
		if err != nil {
			return fmt.Errorf("cannot write the profile %q into a command: %w", s.Profile, err)
		}
		if profile == s.Profile {
			profile = "'" + profile + "'" // as deployed outputs have it, so that their plan stays empty
		}
		aws += " --profile " + profile
	}
	if s.AssumeRole != "" {
		session := " --role-session-name drydock" // neither value can hold what the shell would read
		if s.SessionName != "" {
			session = " --role-session-name=" + s.SessionName
		}
		if s.ExternalID != "" {
			session += " --external-id=" + s.ExternalID
		}
		// The AWS CLI takes a role only from a profile, so a subshell holds the role's keys.
		asRole = `(keys="$(` + strings.ReplaceAll(aws, "%", "%%") + " sts assume-role --role-arn " + s.AssumeRole + session +
			` --query 'Credentials.[AccessKeyId,SecretAccessKey,SessionToken]' --output text)" && set -- $(echo "$keys")` +
			` && export AWS_ACCESS_KEY_ID="$1" AWS_SECRET_ACCESS_KEY="$2" AWS_SESSION_TOKEN="$3" && %s)`
		aws = "aws --region " + s.Region
	}
	command := func(o output, text string) { publish(s, o, tftext.Escape(fmt.Sprintf(asRole, text))) }
	server := `"$(` + aws + " ec2 describe-instances --filters Name=tag:" + nomad.ServerTagKey + ",Values=" + nomad.ServerTagValue +
		` Name=instance-state-name,Values=running --query 'Reservations[0].Instances[0].InstanceId' --output text)"`
	secret := aws + " secretsmanager get-secret-value --secret-id " + nomad.OperatorSecretArn + " --query SecretString --output text | jq -r "
	invocation := ` --instance-id "$server" --command-id "$run"`

	command(nomadTunnelOutput, aws+" ssm start-session --target "+server+
		" --document-name AWS-StartPortForwardingSession --parameters portNumber=4646,localPortNumber=4646")
	command(nomadTokenOutput, secret+".token")
	command(nomadCAOutput, secret+".ca")
	command(nomadCheckOutput, "server="+server+
		` && run="$(`+aws+` ssm send-command --instance-ids "$server" --document-name `+nomad.SetupDocument+
		` --parameters action=check --query Command.CommandId --output text)" && { `+aws+" ssm wait command-executed"+invocation+"; "+
		aws+" ssm get-command-invocation"+invocation+" --query '[StandardErrorContent,Status]' --output text; }")
	if backups := s.readNomadBackups(); backups != nil {
		publish(s, nomadSnapshotsOutput, nomad.SnapshotsDocument)
		command(nomadListOutput, aws+" s3 ls s3://"+backups.Bucket)
		command(nomadRestoreOutput, aws+" ssm send-command --document-name "+nomad.SnapshotsDocument+
			" --targets Key=tag:"+nomad.ServerTagKey+",Values="+nomad.ServerTagValue+
			` --parameters "action=restore,snapshot=$SNAPSHOT" --query Command.CommandId --output text`)
	}
	return nil
}
