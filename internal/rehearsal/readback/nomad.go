package readback

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/hashicorp/nomad/api"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/emulator/nomadhost"
	"github.com/drydock/drydock/internal/input/textfile"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func nomadParts(p *config.Platform) []part {
	all := []part{{stackgraph.Efs, "file system", (*reader).efs}, {stackgraph.Efs, "access points", (*reader).accessPoints}}
	if p.Resolve().Needs(stackgraph.Efs) {
		all = append(all, part{stackgraph.Nomad, "NFS rule", (*reader).efsRule})
	}
	if !p.Resolve().RunsNomad {
		return all
	}
	all = append(all, part{stackgraph.Nomad, "Nomad's machines", (*reader).nomadMachines}, withNomad("quorum and ACLs", nomadReader.quorum), withNomad("the operator's commands", nomadReader.commands))
	if p.Resolve().Needs(stackgraph.Efs) {
		all = append(all, withNomad("EFS plugin and volumes", nomadReader.volumes))
	}
	if p.Nomad.Sample {
		all = append(all, withNomad("the sample's claim", nomadReader.sample))
	}
	return append(append(all, withNomad("jobs and readiness", nomadReader.jobs)), nomadServiceParts(p)...)
}

func (r *reader) nomadOptions() constructs.NomadClusterOptions {
	return r.Platform.Nomad.WithDefaults(r.Platform.Resolve().Vpc, r.Platform.Resolve().FileSystem(stackgraph.Efs).EfsVolumes)
}

func (r *reader) nomadMachines(ctx context.Context) error {
	names, namesErr := output[map[string]string](r, "auto_scaling_group_names")
	roles, rolesErr := output[map[string]string](r, "role_arns")
	if err := errors.Join(namesErr, rolesErr); err != nil {
		return err
	}
	wanted := map[string]constructs.NomadMachineOptions{"servers": r.nomadOptions().Servers}
	for name, pool := range r.nomadOptions().Pools() {
		wanted[keyOfPool(name)] = pool
	}
	for kind, want := range wanted {
		out, err := r.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{names[kind]}})
		if err != nil {
			return err
		}
		group, err := only(out.AutoScalingGroups, "Auto Scaling group "+names[kind])
		if err != nil {
			return err
		}
		same(r, "the number of "+kind, len(group.Instances), *want.Count)
		err = errors.Join(
			r.placement(ctx, strings.Split(aws.ToString(group.VPCZoneIdentifier), ","), constructs.PrivateSubnets, want.Zones),
			r.launch(ctx, group, constructs.NodeGroupOptions{
				InstanceTypes: []string{want.InstanceType}, DiskGiB: want.DiskGiB, DiskType: "gp3", DiskKmsKeyArn: r.Platform.KmsKeyArn, Spot: want.Spot,
			}),
			r.hasPolicies(ctx, path.Base(roles[kind]), want.Policies...),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// nomadReader asks Nomad as an operator would: with what the operator's secret holds.
type nomadReader struct {
	*reader
	server   *nomadhost.Machine
	operator nomadhost.Operator
	nomad    *api.Client
}

// query asks about a namespace, or "*" for all.
func query(ctx context.Context, namespace string) *api.QueryOptions {
	return (&api.QueryOptions{Namespace: namespace}).WithContext(ctx)
}

func withNomad(name string, read func(nomadReader, context.Context) error) part {
	return part{stackgraph.Nomad, name, func(r *reader, ctx context.Context) error {
		if r.livedIn() { // whose servers can be reached only through SSM, as the smoke tests do
			return nil
		}
		servers := r.Fleet.Tagged(nomadscript.ServerTag)
		if len(servers) == 0 {
			return errors.New("no server is running")
		}
		arn, err := output[string](r, "operator_secret_arn")
		if err != nil {
			return err
		}
		secret, err := r.AWS.Secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &arn})
		if err != nil {
			return err
		}
		n := nomadReader{reader: r, server: servers[0]}
		if json.Unmarshal([]byte(aws.ToString(secret.SecretString)), &n.operator) != nil {
			return errors.New("the operator's secret is not JSON")
		}
		if n.nomad, err = n.server.API(n.operator); err != nil {
			return err
		}
		return read(n, ctx)
	}}
}

func (n nomadReader) clientCount() (count int) {
	for _, pool := range n.nomadOptions().Pools() {
		count += *pool.Count
	}
	return count
}

func (n nomadReader) quorum(ctx context.Context) error {
	raft, raftErr := n.nomad.Operator().RaftGetConfiguration(query(ctx, api.DefaultNamespace))
	nodes, _, nodesErr := n.nomad.Nodes().List(query(ctx, api.DefaultNamespace))
	agent, agentErr := n.nomad.Agent().Self()
	anonymous, anonymousErr := n.server.API(nomadhost.Operator{CA: n.operator.CA})
	if err := errors.Join(raftErr, nodesErr, agentErr, anonymousErr); err != nil {
		return err
	}
	voters, leaders := nomadhost.Quorum(raft)
	same(n.reader, "the number of voters", voters, *n.nomadOptions().Servers.Count)
	same(n.reader, "the number of leaders", leaders, 1)
	nodes = slices.DeleteFunc(nodes, func(node *api.NodeListStub) bool { return !n.Fleet.AddressOf(node.Name).IsValid() }) // those that were replaced
	same(n.reader, "the number of registered clients", len(nodes), n.clientCount())
	same(n.reader, "gossip being encrypted", agent.Stats["serf"]["encrypted"], "true")
	_, _, err := anonymous.Jobs().List(query(ctx, api.DefaultNamespace))
	n.expect(nomadhost.Forbidden(err), "listing jobs with no token is not forbidden: %v", err)
	return nil
}

// commands runs the outputs that need no SSM agent.
func (n nomadReader) commands(ctx context.Context) error {
	for name, want := range map[string]string{"token_command": n.operator.Token, "ca_command": n.operator.CA} {
		command, err := output[string](n.reader, name)
		if err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, "sh", "-c", command)
		cmd.Env = n.Stage.Env
		printed, err := cmd.Output()
		n.expect(err == nil && strings.TrimSpace(string(printed)) == want, "%s does not print what the operator's secret holds (%v)", name, err)
	}
	return nil
}

func (n nomadReader) volumes(ctx context.Context) error {
	plugin, _, pluginErr := n.nomad.CSIPlugins().Info(nomadscript.PluginID, query(ctx, api.DefaultNamespace))
	fileSystem, idErr := outputOf[string](n.reader, stackgraph.Efs, "file_system_id")
	points, pointsErr := outputOf[map[string]string](n.reader, stackgraph.Efs, "access_point_ids")
	if err := errors.Join(pluginErr, idErr, pointsErr); err != nil {
		return err
	}
	same(n.reader, "the number of clients with a healthy plugin", plugin.NodesHealthy, n.clientCount())
	for id := range n.Platform.Nomad.Efs.Volumes {
		volume, _, err := n.nomad.CSIVolumes().Info(id, query(ctx, api.DefaultNamespace))
		if err != nil {
			return err
		}
		same(n.reader, "the source of "+id, volume.ExternalID, fileSystem+"::"+points[id])
	}
	return nil
}

func (n nomadReader) sample(ctx context.Context) error {
	first := slices.Min(slices.Collect(maps.Keys(n.Platform.Nomad.Efs.Volumes)))
	volume, _, err := n.nomad.CSIVolumes().Info(first, query(ctx, api.DefaultNamespace))
	if err != nil {
		return err
	}
	n.expect(nomadhost.Claims(nomadscript.SampleID, volume), "no running allocation of the sample has a claim on %s", first)
	return nil
}

func (n nomadReader) jobs(ctx context.Context) error {
	jobs, _, err := n.nomad.Jobs().List(query(ctx, api.AllNamespacesNamespace))
	if err != nil {
		return err
	}
	var sources []string
	for _, job := range jobs {
		submission, _, err := n.nomad.Jobs().Submission(job.ID, 0, query(ctx, job.Namespace))
		if err != nil {
			return err
		}
		sources = append(sources, submission.Source)
	}
	for _, file := range n.Platform.Nomad.Jobs {
		content, readErr := os.ReadFile(file)
		text, err := textfile.Decode(content)
		n.expect(errors.Join(readErr, err) == nil && slices.Contains(sources, text), "%s has not reached Nomad as it is written", file)
	}
	document, err := output[string](n.reader, "setup_document")
	if err != nil {
		return err
	}
	check, err := n.Fleet.Script(ctx, document, map[string]string{"action": "check"})
	if err != nil {
		return err
	}
	_, err = n.server.RunScript(ctx, check)
	n.expect(err == nil, "the cluster is not ready: %v", err)
	return nil
}

func listNomad(ctx context.Context, t *tally, c *awsclient.Clients) {
	if out, err := c.EFS.DescribeFileSystems(ctx, nil); t.ok(err) {
		for _, item := range out.FileSystems {
			t.add("EFS file system", item.FileSystemId)
		}
	}
	if out, err := c.EFS.DescribeAccessPoints(ctx, nil); t.ok(err) {
		for _, item := range out.AccessPoints {
			t.add("access point", item.AccessPointId)
		}
	}
	// One that is only planned for deletion would hold its name.
	if out, err := c.Secrets.ListSecrets(ctx, &secretsmanager.ListSecretsInput{IncludePlannedDeletion: new(true)}); t.ok(err) {
		for _, item := range out.SecretList {
			t.add("secret", item.Name)
		}
	}
	if out, err := c.ELBv2.DescribeLoadBalancers(ctx, nil); t.ok(err) {
		for _, item := range out.LoadBalancers {
			t.add("load balancer", item.LoadBalancerName)
		}
	}
	if out, err := c.ELBv2.DescribeTargetGroups(ctx, nil); t.ok(err) {
		for _, item := range out.TargetGroups {
			t.add("target group", item.TargetGroupName)
		}
	}
	if out, err := c.SSM.ListDocuments(ctx, nil); t.ok(err) {
		for _, item := range out.DocumentIdentifiers {
			t.add("SSM document", item.Name)
		}
	}
	if out, err := c.SSM.ListAssociations(ctx, nil); t.ok(err) {
		for _, item := range out.Associations {
			t.add("SSM association", item.AssociationId)
		}
	}
}
