// Package adopt describes a live EKS cluster as a configuration and its imports. It only reads from AWS.
package adopt

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Options say what to adopt.
type Options struct {
	Cluster string
	// Network imports the VPC too.
	Network bool
	// Profile and the rest go into the configuration.
	Profile, Role, ExternalID, SessionName string
}

// Adoption is what was read.
type Adoption struct {
	settings settings
	entries  []*entry
	// Notes list what is not imported, or not wholly.
	Notes []string
}

type reader struct {
	Adoption
	Options
	aws     *awsclient.Clients
	place   awsclient.Place
	cluster *ekstypes.Cluster

	controlPlane *entry
	// made holds what stands for a role, profile, template or part of the network, by its ARN or id, so that each is read once.
	made map[string][]*entry
	// sharedWith names another cluster that uses a role or a launch template, by its ARN or id.
	sharedWith map[string]string
	// managedRoles are those of managed groups, and selfManaged holds the other groups by their role.
	managedRoles []string
	selfManaged  map[string][]*entry
	nodeSubnets  []string
	oidcProvider string
}

// Read describes a cluster.
func Read(ctx context.Context, clients *awsclient.Clients, place awsclient.Place, options Options) (*Adoption, error) {
	r := &reader{Options: options, aws: clients, place: place, made: map[string][]*entry{}, sharedWith: map[string]string{}, selfManaged: map[string][]*entry{}}
	if err := r.findCluster(ctx); err != nil {
		return nil, err
	}
	r.settings = settings{Name: r.Cluster, Region: place.Region, Account: place.Account, Profile: r.Profile, AssumeRole: r.Role, Imports: importsName}
	r.settings.ExternalID, r.settings.SessionName = r.ExternalID, r.SessionName
	r.settings.Cluster.Version = aws.ToString(r.cluster.Version)
	// In the order of the stacks, so that a role lands in the first one that needs it.
	for _, step := range []struct {
		what string
		read func(context.Context) error
	}{
		{"the region's other clusters", r.readNeighbours},
		{"the control plane", r.readControlPlane},
		{"the OIDC provider", r.readOidcProvider},
		{"the first add-ons", r.readFirstAddons},
		{"the managed node groups", r.readNodeGroups},
		{"the Auto Scaling groups", r.readScalingGroups},
		{"the access entries", r.readAccess},
		{"the add-ons", r.readLaterAddons},
		{"the Pod Identity associations", r.readAssociations},
		{"the service accounts' roles", r.readIrsaRoles},
		{"the Fargate profiles and identity providers", r.noteOtherParts},
		{"the network", r.readNetwork},
	} {
		if err := step.read(ctx); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w; nothing was written. Adopting takes the rights of AWS's ReadOnlyAccess policy", step.what, err)
		}
	}
	return &r.Adoption, nil
}

func (r *reader) findCluster(ctx context.Context) error {
	out, err := r.aws.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &r.Cluster})
	if awsclient.Code(err) == "ResourceNotFoundException" {
		return fmt.Errorf("account %s has no cluster %s in %s; check the name, and --region", r.place.Account, r.Cluster, r.place.Region)
	}
	if err != nil {
		return fmt.Errorf("cannot read cluster %s: %w; check that you may call eks:DescribeCluster", r.Cluster, err)
	}
	r.cluster = out.Cluster
	switch c := r.cluster; {
	case c == nil || c.ConnectorConfig != nil || c.ResourcesVpcConfig == nil || c.OutpostConfig != nil:
		return fmt.Errorf("cluster %s is only connected to EKS, or runs on an Outpost; Drydock adopts clusters that EKS runs in a region", r.Cluster)
	case c.Status != ekstypes.ClusterStatusActive:
		return fmt.Errorf("cluster %s is %s, so what is read now would not last; adopt it when it is ACTIVE", r.Cluster, c.Status)
	}
	return nil
}

func (r *reader) note(format string, values ...any) {
	if text := printable(fmt.Sprintf(format, values...)); !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

// Counts returns how many resources each stack imports.
func (a *Adoption) Counts() map[string]int {
	counts := map[string]int{}
	for _, e := range a.entries {
		counts[e.stack]++
	}
	return counts
}
