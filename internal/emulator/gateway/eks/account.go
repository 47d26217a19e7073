package eks

import (
	"context"
	"net/netip"
)

// Account is the rest of AWS, as EKS uses it.
type Account interface {
	CheckRole(ctx context.Context, arn string) error
	// CheckPrincipal says why an ARN is not that of a user or a role.
	CheckPrincipal(ctx context.Context, arn string) error
	// CheckServiceRole says why a service, such as "pods.eks", cannot take those actions on a role.
	CheckServiceRole(ctx context.Context, arn, service string, actions ...string) error
	// PublicSubnets lists those of a VPC that have a route to an internet gateway.
	PublicSubnets(ctx context.Context, vpc string) ([]string, error)
	Network(ctx context.Context, subnets []string) (Network, error)
	Template(ctx context.Context, ref LaunchTemplate) (Template, error)
	// NewestRelease names the latest image of a type for a Kubernetes version.
	NewestRelease(amiType, kubernetes string) string

	// Occupy keeps subnets and security groups from being deleted until the holder's Release.
	Occupy(holder string, ids ...string)
	Release(holder string)

	CreateSecurityGroup(ctx context.Context, vpc, cluster string) (id string, err error)
	DeleteSecurityGroup(ctx context.Context, id string) error

	CreateGroup(ctx context.Context, group Group) error
	// SetSecurityGroups has a group launch its next instances in these.
	SetSecurityGroups(ctx context.Context, name string, ids []string) error
	ResizeGroup(ctx context.Context, name string, scaling Scaling) error
	// ReplaceInstances replaces those of a group one by one. It calls the data plane, and so may be called only as a follow-up.
	ReplaceInstances(ctx context.Context, name string, launchFirst bool) error
	DeleteGroup(ctx context.Context, name string) error
}

// Network is where some subnets are.
type Network struct {
	VPCID string
	CIDR  netip.Prefix
	// Zones holds the ids of the zones that the subnets are in, sorted.
	Zones []string
	// IPv4Only lists the subnets that have no IPv6 range.
	IPv4Only []string
}

// Template is what a launch template settles for a node group.
type Template struct {
	LaunchTemplate
	ImageID        string
	InstanceType   string
	SecurityGroups []string
}

// Group is the Auto Scaling group behind a managed node group.
type Group struct {
	Name           string
	Subnets        []string
	InstanceType   string
	SecurityGroups []string
	Scaling        Scaling
	Tags           map[string]string
}
