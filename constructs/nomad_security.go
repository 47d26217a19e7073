package constructs

import (
	"github.com/drydock/drydock/internal/providers/aws/secretsmanagersecret"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// nomadSecrets are the ARNs of one secret for each kind of reader.
type nomadSecrets struct{ servers, clients, operator string }

// emptySecrets have no value until a server boots.
func (c nomadBuilder) emptySecrets() nomadSecrets {
	secret := func(reader, description string) string {
		return *secretsmanagersecret.NewSecretsmanagerSecret(c.scope, new(reader+"-secret"), &secretsmanagersecret.SecretsmanagerSecretConfig{
			Provider: c.provider, DependsOn: c.after(),
			NamePrefix: new(c.Name + "/nomad/" + reader + "-"), Description: &description, KmsKeyId: tftext.Ptr(c.kmsKey("")),
			// They are worth nothing without the servers' disks.
			RecoveryWindowInDays: number(0),
		}).Arn()
	}
	return nomadSecrets{
		servers:  secret("servers", "Nomad's CA key, gossip key and management token"),
		clients:  secret("clients", "The certificate of Nomad's clients"),
		operator: secret("operator", "Nomad's management token and CA certificate"),
	}
}

func (c nomadBuilder) grantServers(servers *role) {
	servers.allow("secrets", iampolicy.Statement{
		Action:   iampolicy.Actions("secretsmanager:", "GetSecretValue PutSecretValue"),
		Resource: []string{c.secrets.servers, c.secrets.clients, c.secrets.operator},
	})
	c.grantSecretsKey(servers, "Decrypt GenerateDataKey", c.secrets.servers, c.secrets.clients, c.secrets.operator)
	if c.Backups != nil {
		c.grantBackups(servers)
	}
}

func (c nomadBuilder) grantClients(clients *role) {
	clients.allow("secrets",
		iampolicy.Statement{Action: []string{"secretsmanager:GetSecretValue"}, Resource: []string{c.secrets.clients}},
		// This holds whatever policies the user adds.
		iampolicy.Statement{Effect: "Deny", Action: []string{"secretsmanager:*"}, Resource: []string{c.secrets.servers, c.secrets.operator}},
	)
	c.grantSecretsKey(clients, "Decrypt", c.secrets.clients)
	if c.Backups != nil {
		c.denyBackups(clients)
	}
}

// grantSecretsKey names the secrets, since the landing zone's key guards much else.
func (c nomadBuilder) grantSecretsKey(machines *role, actions string, secrets ...string) {
	if key := c.kmsKey(""); key != "" {
		condition := viaService("secretsmanager", c.Region)
		condition["StringEquals"]["kms:EncryptionContext:SecretARN"] = secrets
		machines.allow("secrets-key", iampolicy.Statement{
			Action: iampolicy.Actions("kms:", actions), Resource: []string{key}, Condition: condition,
		})
	}
}

// ssmAgentActions are what sessions and associations take. AWS's managed policy would add every parameter in the account.
func ssmAgentActions() []string {
	actions := iampolicy.Actions("ssm:", `DescribeAssociation DescribeDocument GetDocument ListAssociations ListInstanceAssociations
		PutComplianceItems PutInventory UpdateAssociationStatus UpdateInstanceAssociationStatus UpdateInstanceInformation`)
	actions = append(actions, iampolicy.Actions("ssmmessages:", "CreateControlChannel CreateDataChannel OpenControlChannel OpenDataChannel")...)
	return append(actions, iampolicy.Actions("ec2messages:", "AcknowledgeMessage DeleteMessage FailMessage GetEndpoint GetMessages SendReply")...)
}

func (c nomadBuilder) securityGroups() (servers, clients securityGroup, rules []dependable) {
	servers = c.securityGroup("server-network", c.Name+"-nomad-servers", "Nomad servers", c.Vpc.ID, nil)
	clients = c.securityGroup("client-network", c.Name+"-nomad-clients", "Nomad clients", c.Vpc.ID, nil)
	rules = []dependable{
		servers.ingress("tcp-from-servers", "API, Raft and gossip", tcp(4646, 4648), servers.peer()),
		servers.ingress("udp-from-servers", "Gossip", ports{"udp", number(4648), number(4648)}, servers.peer()),
		servers.ingress("rpc-from-clients", "RPC from clients", tcp(4647, 4647), clients.peer()),
		servers.egress("to-servers", "Other servers", allTraffic, servers.peer()),
		servers.egress("https", "AWS, packages and Nomad releases", tcp(443, 443), cidrPeer(anywhere)),
		clients.ingress("from-clients", "Tasks on other clients", allTraffic, clients.peer()),
		clients.egress("to-anywhere", "Servers, EFS, registries and what tasks need", allTraffic, cidrPeer(anywhere)),
	}
	if proxy := c.landingZone().NodeProxy; proxy != nil && proxy.port() != 443 {
		rules = append(rules, servers.egress("to-proxy", "The HTTP proxy", tcp(proxy.port(), proxy.port()), cidrPeer(proxy.cidr())))
	}
	return servers, clients, rules
}
