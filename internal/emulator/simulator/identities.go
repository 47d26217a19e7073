package simulator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	served "github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
)

func (s *Simulator) role(ctx context.Context, arn string) (rights.Role, error) {
	return rights.Read(ctx, s.AWS.IAM, s.Gateway.Unjudged, arn)
}

// boundRole returns the role that IRSA or Pod Identity gives a service account of an add-on in kube-system.
func (s *Simulator) boundRole(ctx context.Context, addon, account string) (role rights.Role, bound bool, err error) {
	const namespace = "kube-system"
	described, err := s.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &s.Cluster, AddonName: &addon})
	if _, selfManaged := errors.AsType[*ekstypes.ResourceNotFoundException](err); err != nil && !selfManaged {
		return role, false, err
	}
	if err == nil && aws.ToString(described.Addon.ServiceAccountRoleArn) != "" {
		role, err = s.assumeWithToken(ctx, *described.Addon.ServiceAccountRoleArn, namespace, account)
		return role, true, err
	}
	for _, association := range s.Gateway.Associations(s.Cluster) {
		if association.Namespace == namespace && association.ServiceAccount == account {
			role, err = s.assumeForPod(ctx, association)
			return role, true, err
		}
	}
	return role, false, nil
}

// assumeWithToken does what IRSA does.
func (s *Simulator) assumeWithToken(ctx context.Context, arn, namespace, account string) (rights.Role, error) {
	role, roleErr := s.role(ctx, arn)
	cluster, clusterErr := s.cluster(ctx)
	if err := errors.Join(roleErr, clusterErr); err != nil {
		return role, err
	}
	issuer := strings.TrimPrefix(aws.ToString(cluster.Identity.Oidc.Issuer), "https://")
	return role, role.CheckTrust(rights.Principal{
		Federated: fmt.Sprintf("arn:%s:iam::%s:oidc-provider/%s", s.Place.Partition(), s.Place.Account, issuer),
		Context:   rights.Context{issuer + ":aud": {"sts.amazonaws.com"}, issuer + ":sub": {"system:serviceaccount:" + namespace + ":" + account}},
	}, "sts:AssumeRoleWithWebIdentity")
}

// assumeForPod does what Pod Identity does, with the tags that it gives a session.
func (s *Simulator) assumeForPod(ctx context.Context, association served.Association) (rights.Role, error) {
	role, err := s.role(ctx, association.RoleARN)
	if err != nil {
		return role, err
	}
	cluster := s.Place.ARN("eks", "cluster/"+s.Cluster)
	request, session := rights.Context{"aws:SourceArn": {cluster}, "aws:SourceAccount": {s.Place.Account}}, rights.Context{}
	for tag, value := range map[string]string{
		"eks-cluster-arn": cluster, "eks-cluster-name": s.Cluster, "kubernetes-namespace": association.Namespace, "kubernetes-service-account": association.ServiceAccount,
	} {
		values := []string{value}
		if association.DisableSessionTags {
			values = nil
		}
		request["aws:RequestTag/"+tag], session["aws:PrincipalTag/"+tag] = values, values
	}
	return role.With(session), role.CheckTrust(rights.Principal{Service: "pods.eks", Context: request}, "sts:AssumeRole")
}

// checkIdentityAgent takes the agent as an add-on, as a release, or as part of Auto Mode.
func (s *Simulator) checkIdentityAgent(ctx context.Context, cluster *ekstypes.Cluster) error {
	const agent = "eks-pod-identity-agent"
	associations := s.Gateway.Associations(s.Cluster)
	if len(associations) == 0 || autoMode(cluster) {
		return nil
	}
	_, addonErr := s.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &s.Cluster, AddonName: new(agent)})
	if released, err := s.hasRelease(ctx, "pod-identity"); released || addonErr == nil || err != nil {
		return err
	}
	return fmt.Errorf("the service account %s/%s has a Pod Identity association, and the cluster has no %s", associations[0].Namespace, associations[0].ServiceAccount, agent)
}

// CheckPodIdentities says which pods would get no credentials from their associations.
func (s *Simulator) CheckPodIdentities(ctx context.Context) error {
	var problems []error
	for _, association := range s.Gateway.Associations(s.Cluster) {
		if _, err := s.assumeForPod(ctx, association); err != nil {
			problems = append(problems, fmt.Errorf("the pods of the service account %s/%s get no credentials: %w", association.Namespace, association.ServiceAccount, err))
		}
		pods, err := s.Kubernetes.CoreV1().Pods(association.Namespace).List(ctx, metav1.ListOptions{FieldSelector: "spec.serviceAccountName=" + association.ServiceAccount})
		if err != nil {
			return err
		}
		for _, pod := range pods.Items {
			// A pod's time is cut to the second.
			if pod.DeletionTimestamp == nil && !pod.CreationTimestamp.Add(time.Second).After(association.Effective) {
				problems = append(problems, fmt.Errorf("the pod %s/%s has no credentials until it is made again: it was admitted before the Pod Identity association "+
					"of its service account, %s, took effect, which takes some seconds", pod.Namespace, pod.Name, association.ServiceAccount))
			}
		}
	}
	return errors.Join(problems...)
}
