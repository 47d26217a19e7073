package readback

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/constructs"
)

func (r *reader) addon(ctx context.Context, name string, want constructs.AddonOptions) (*types.Addon, error) {
	out, err := r.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &r.Platform.Name, AddonName: &name})
	if err != nil {
		return nil, err
	}
	includes(r, "the tags of "+name, out.Addon.Tags, overlaid(r.Platform.Tags, want.Tags))
	same(r, "the status of "+name, out.Addon.Status, types.AddonStatusActive)
	if want.Version != "" && want.Version != constructs.LatestVersion {
		same(r, "the version of "+name, aws.ToString(out.Addon.AddonVersion), want.Version)
	} else if !r.livedIn() {
		current, err := r.AWS.EKS.DescribeAddonVersions(ctx, &eks.DescribeAddonVersionsInput{AddonName: &name, KubernetesVersion: &r.Platform.Cluster.Version})
		if err != nil {
			return nil, err
		}
		offered := defaultVersion(current.Addons)
		if want.Version != "" && len(current.Addons) > 0 && len(current.Addons[0].AddonVersions) > 0 {
			offered = aws.ToString(current.Addons[0].AddonVersions[0].AddonVersion)
		}
		same(r, "the version of "+name, aws.ToString(out.Addon.AddonVersion), offered)
	}
	var values map[string]json.RawMessage
	_ = json.Unmarshal([]byte(aws.ToString(out.Addon.ConfigurationValues)), &values) // unreadable values are missing ones
	for key := range want.Values {
		r.expect(values[key] != nil, "the values of %s lack %s", name, key)
	}
	return out.Addon, nil
}

func (r *reader) firstAddons(ctx context.Context) error {
	if r.Platform.Resolve().OnlyAutoMode() {
		return nil
	}
	want := r.Platform.Addons
	_, cniErr := r.addon(ctx, "vpc-cni", want.VpcCni.AddonOptions)
	_, proxyErr := r.addon(ctx, "kube-proxy", want.KubeProxy)
	_, agentErr := r.addon(ctx, "eks-pod-identity-agent", want.PodIdentityAgent)
	return errors.Join(cniErr, proxyErr, agentErr)
}

func (r *reader) coredns(ctx context.Context) error {
	_, err := r.addon(ctx, "coredns", r.Platform.Addons.Coredns)
	return err
}

func (r *reader) ebsCsi(ctx context.Context) error {
	want := r.Platform.Addons.EbsCsi
	driver, err := r.addon(ctx, "aws-ebs-csi-driver", want.AddonOptions)
	if err != nil {
		return err
	}
	role := aws.ToString(driver.ServiceAccountRoleArn)
	if want.Binding != constructs.Irsa {
		if role, err = r.podIdentity(ctx, "kube-system", "ebs-csi-controller-sa"); err != nil {
			return err
		}
	}
	if err := r.hasPolicies(ctx, path.Base(role), "AmazonEBSCSIDriverPolicy"); err != nil {
		return err
	}
	class, err := r.Kubernetes.StorageV1().StorageClasses().Get(ctx, "gp3", metav1.GetOptions{})
	if err != nil {
		return err
	}
	same(r, "the provisioner", class.Provisioner, "ebs.csi.aws.com")
	includes(r, "the class's annotations", class.Annotations, map[string]string{"storageclass.kubernetes.io/is-default-class": "true"})
	includes(r, "the class's parameters", class.Parameters, map[string]string{"type": "gp3", "encrypted": "true"})
	same(r, "the volumes' key", class.Parameters["kmsKeyId"], cmp.Or(want.KmsKeyArn, r.Platform.KmsKeyArn))
	return nil
}

// podIdentity returns the ARN of the role that a service account is given.
func (r *reader) podIdentity(ctx context.Context, namespace, account string) (string, error) {
	api, cluster := r.AWS.EKS, &r.Platform.Name
	list, err := api.ListPodIdentityAssociations(ctx, &eks.ListPodIdentityAssociationsInput{ClusterName: cluster, Namespace: &namespace, ServiceAccount: &account})
	if err != nil {
		return "", err
	}
	summary, err := only(list.Associations, "the Pod Identity association of "+namespace+"/"+account)
	if err != nil {
		return "", err
	}
	out, err := api.DescribePodIdentityAssociation(ctx, &eks.DescribePodIdentityAssociationInput{ClusterName: cluster, AssociationId: summary.AssociationId})
	if err != nil {
		return "", err
	}
	return aws.ToString(out.Association.RoleArn), nil
}

// hasPolicies expects a role to have policies attached, each given by its name or ARN.
func (r *reader) hasPolicies(ctx context.Context, role string, policies ...string) error {
	out, err := r.AWS.IAM.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: &role})
	if err != nil {
		return fmt.Errorf("role %s: %w", role, err)
	}
	for _, policy := range policies {
		r.expect(slices.ContainsFunc(out.AttachedPolicies, func(p iamtypes.AttachedPolicy) bool {
			return aws.ToString(p.PolicyName) == path.Base(policy)
		}), "role %s lacks the policy %s", role, policy)
	}
	return nil
}

func defaultVersion(addons []types.AddonInfo) string {
	for _, addon := range addons {
		for _, version := range addon.AddonVersions {
			if slices.ContainsFunc(version.Compatibilities, func(c types.Compatibility) bool { return c.DefaultVersion }) {
				return aws.ToString(version.AddonVersion)
			}
		}
	}
	return ""
}
