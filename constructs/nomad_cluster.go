package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/hostproxy"
	"github.com/drydock/drydock/internal/synth/nomadscript"
)

// NomadClusterProps configure a NomadCluster.
type NomadClusterProps struct {
	NomadClusterOptions
	// Name is the prefix of the resources' names. Required.
	Name string
	// Region is the provider's region. Required.
	Region string
	// Vpc holds the machines, in private subnets that must reach the internet. Required.
	Vpc Vpc
	// Storage is mounted by the clients, and its volumes are registered. Default: none.
	Storage *EfsVolumes
	// Tags go on the machines, which a provider's default tags do not reach.
	Tags map[string]string
	// Backups get a snapshot at each interval. Default: none.
	Backups *NomadBackupTarget
	// AwaitServers holds a deploy until new servers have replaced the old, and only then changes the clients.
	// That needs the drydock program, on PATH or named by DRYDOCK_BIN. Default: false.
	AwaitServers bool
	// Credentials are those of that wait.
	Credentials Credentials

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// NomadCluster is Nomad on EC2, with TLS, gossip encryption and ACLs. The
// servers make its secrets, so Terraform never sees one.
type NomadCluster struct {
	Construct        cdk.Construct
	Servers, Clients NomadMachines
	// NodePools are the further clients, by pool.
	NodePools map[string]NomadMachines
	// Ingress is nil if there is none.
	Ingress *NomadIngress
	// ServerTagKey and ServerTagValue mark the servers, and no other machine.
	ServerTagKey, ServerTagValue string
	// OperatorSecretArn names a JSON secret with the management `token` and the `ca` certificate.
	OperatorSecretArn string
	// SetupDocument names the SSM document. With action=check it only says whether the cluster is ready.
	SetupDocument string
	// SnapshotsDocument names the one that saves and restores snapshots, if there are Backups.
	SnapshotsDocument string
	// Association is the aws_ssm_association that runs SetupDocument.
	Association cdktf.TerraformResource
}

// NomadMachines are the servers or the clients of a NomadCluster.
type NomadMachines struct {
	RoleName, RoleArn, SecurityGroupID, AutoScalingGroupName string
	// LaunchTemplate is the aws_launch_template, and Resource the aws_autoscaling_group.
	LaunchTemplate, Resource cdktf.TerraformResource
	// Role is the aws_iam_role.
	Role cdktf.TerraformResource
}

// NewNomadCluster creates the servers and clients, and runs the plugin, volumes and jobs on them.
func NewNomadCluster(scope cdk.Construct, id string, props NomadClusterProps) (*NomadCluster, error) {
	content, faults := props.load(props.Vpc, props.Storage)
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	check.Region.Require(&faults, fault.At("Region"), props.Region)
	check.Tags(&faults, fault.At("Tags"), props.Tags)
	props.Vpc.checkWiring(&faults)
	faults.Nest(nil, landingZoneOf(scope).checkNomadFits())
	faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	if props.Backups != nil {
		faults.Nest(fault.At("Backups"), props.Backups.validate())
		faults.Nest(nil, props.ValidateBackups())
	}
	if props.Storage != nil {
		faults.Nest(fault.At("Storage"), props.Storage.validate())
		if len(props.Clients.Zones) == 0 {
			var placement fault.List
			props.Vpc.checkPlacement(&placement, PrivateSubnets, props.Storage.Zones)
			faults.Nest(fault.At("Storage"), placement)
		}
	}
	props.NomadClusterOptions = props.WithDefaults(props.Vpc, props.Storage)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *NomadCluster {
		c := nomadBuilder{resourceScope: s, NomadClusterProps: props, proxy: s.machineProxy(&props.Vpc, nil)}
		serverGroup, clientGroup, rules := c.securityGroups()
		c.id, c.secrets = serverGroup.id, c.emptySecrets()

		cluster := &NomadCluster{Construct: s.scope, ServerTagKey: nomadscript.ServerTag, ServerTagValue: c.id, OperatorSecretArn: c.secrets.operator}
		servers := c.serverMachines(serverGroup)
		cluster.Servers = servers.launch(servers.boot().Server(*props.Servers.Count, c.secrets.servers, c.secrets.operator), rules...)
		// Clients go first on destroy, while there are servers to drain them.
		pools, launched := c.launchPools(clientGroup, content.bridge, c.awaitServers(cluster.Servers))
		if props.Ingress != nil {
			cluster.Ingress = c.ingress(clientGroup, pools[props.Ingress.NodePool])
		}
		cluster.Clients, cluster.NodePools = pools[nomadscript.DefaultPool], pools
		delete(pools, nomadscript.DefaultPool)

		script := c.setupScript(c.Region, c.secrets.operator, c.Storage, content)
		cluster.SetupDocument, cluster.Association = c.runOnServers("setup", "nomad-", script, nomadscript.Document, launched...)
		if props.Backups != nil {
			cluster.SnapshotsDocument = c.scheduleBackups(cluster.Association)
		}
		return cluster
	})
}

type nomadBuilder struct {
	resourceScope
	NomadClusterProps
	// id is the servers' security group, which differs even from that of a cluster of the same name just destroyed.
	id      string
	secrets nomadSecrets
	proxy   hostproxy.Settings
}
