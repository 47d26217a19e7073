package adopt

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// readNeighbours finds what other clusters use too. Imported, it would be deleted with this one.
func (r *reader) readNeighbours(ctx context.Context) error {
	names, err := awsclient.All(ctx, eks.NewListClustersPaginator(r.aws.EKS, &eks.ListClustersInput{}), func(page *eks.ListClustersOutput) []string { return page.Clusters })
	if err != nil {
		return err
	}
	for _, name := range names {
		if name == r.Cluster {
			continue
		}
		if err := r.readNeighbour(ctx, name); err != nil && awsclient.Code(err) != "ResourceNotFoundException" {
			return err
		}
	}
	delete(r.sharedWith, "")
	return nil
}

func (r *reader) readNeighbour(ctx context.Context, name string) error {
	out, err := r.aws.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if err != nil {
		return err
	}
	r.sharedWith[aws.ToString(out.Cluster.RoleArn)] = name
	if network := out.Cluster.ResourcesVpcConfig; network != nil {
		r.sharedWith[aws.ToString(network.VpcId)] = name
	}
	groups, err := r.nodeGroupsOf(ctx, name)
	if err != nil {
		return err
	}
	for _, group := range groups {
		r.sharedWith[aws.ToString(group.NodeRole)] = name
		if template := group.LaunchTemplate; template != nil {
			r.sharedWith[aws.ToString(template.Id)] = name
		}
	}
	associations, err := r.associationsOf(ctx, name)
	for _, association := range associations {
		r.sharedWith[aws.ToString(association.RoleArn)] = name
	}
	return err
}
