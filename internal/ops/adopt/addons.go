package adopt

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// firstAddons are those that nodes need, which therefore outlive the nodes.
var firstAddons = []string{"vpc-cni", "kube-proxy", "eks-pod-identity-agent"}

func (r *reader) readFirstAddons(ctx context.Context) error {
	return r.readAddons(ctx, stackgraph.Cluster)
}
func (r *reader) readLaterAddons(ctx context.Context) error {
	return r.readAddons(ctx, stackgraph.Addons)
}

func (r *reader) readAddons(ctx context.Context, stack string) error {
	names, err := awsclient.All(ctx, eks.NewListAddonsPaginator(r.aws.EKS, &eks.ListAddonsInput{ClusterName: &r.Cluster}), func(page *eks.ListAddonsOutput) []string { return page.Addons })
	if err != nil {
		return err
	}
	for _, name := range []string{"vpc-cni", "kube-proxy", "coredns"} {
		if !slices.Contains(names, name) && !r.autoMode() {
			r.note("%s is not an EKS add-on here, so there is nothing of it to import, and upgrading it stays your job.", name)
		}
	}
	associations, err := r.associationsOf(ctx, r.Cluster)
	if err != nil {
		return err
	}
	for _, name := range names {
		if slices.Contains(firstAddons, name) != (stack == stackgraph.Cluster) {
			continue
		}
		out, err := r.aws.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &r.Cluster, AddonName: &name})
		if err != nil {
			return err
		}
		addon := out.Addon
		roles := []string{aws.ToString(addon.ServiceAccountRoleArn)}
		var owned []args
		for _, association := range associations {
			if slices.Contains(addon.PodIdentityAssociations, aws.ToString(association.AssociationArn)) {
				roles = append(roles, aws.ToString(association.RoleArn))
				owned = append(owned, args{"role_arn": association.RoleArn, "service_account": association.ServiceAccount})
			}
		}
		e := r.add(stack, "aws_eks_addon", name, r.Cluster+":"+name, args{
			"cluster_name": r.Cluster, "addon_name": name, "addon_version": addon.AddonVersion, "configuration_values": addon.ConfigurationValues,
			"service_account_role_arn": addon.ServiceAccountRoleArn, "pod_identity_association": owned, "tags": r.ownTags(addon.Tags),
		}).after(r.controlPlane)
		for _, arn := range roles {
			role, err := r.role(ctx, stack, arn)
			if err != nil {
				return err
			}
			e.after(role...)
		}
	}
	return nil
}

func (r *reader) readAssociations(ctx context.Context) error {
	associations, err := r.associationsOf(ctx, r.Cluster)
	for _, a := range associations {
		if aws.ToString(a.OwnerArn) != "" {
			continue // it is part of its add-on
		}
		role, err := r.role(ctx, stackgraph.Addons, aws.ToString(a.RoleArn))
		if err != nil {
			return err
		}
		name, id := aws.ToString(a.Namespace)+"_"+aws.ToString(a.ServiceAccount), r.Cluster+","+aws.ToString(a.AssociationId)
		r.add(stackgraph.Addons, "aws_eks_pod_identity_association", name, id, args{
			"cluster_name": r.Cluster, "namespace": a.Namespace, "service_account": a.ServiceAccount, "role_arn": a.RoleArn,
			"target_role_arn": a.TargetRoleArn, "disable_session_tags": a.DisableSessionTags, "policy": a.Policy, "tags": r.ownTags(a.Tags),
		}).after(role...)
	}
	return err
}
