//go:build rehearsal

package rehearsal_test

import (
	"path"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/test/mistakes"
)

func (s *strict) earlyPod(t *testing.T) {
	ctx, pods := t.Context(), s.Stage.Kubernetes.CoreV1().Pods("default")
	role := answered(s.IAM.CreateRole(ctx, &iam.CreateRoleInput{RoleName: new("early"), AssumeRolePolicyDocument: new(
		`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"pods.eks.amazonaws.com"},"Action":["sts:AssumeRole","sts:TagSession"]}]}`)})).Role
	startAfter := func(delay time.Duration) error {
		s.Stage.Gateway.DelayAssociations(delay)
		association := answered(s.EKS.CreatePodIdentityAssociation(ctx, &eks.CreatePodIdentityAssociationInput{
			ClusterName: s.cluster.Name, Namespace: new("default"), ServiceAccount: new("default"), RoleArn: role.Arn,
		})).Association
		defer func() {
			answered(s.EKS.DeletePodIdentityAssociation(ctx, &eks.DeletePodIdentityAssociationInput{ClusterName: s.cluster.Name, AssociationId: association.AssociationId}))
			must(t, pods.Delete(ctx, "web", *metav1.NewDeleteOptions(0)))
		}()
		answered(pods.Create(ctx, &core.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: core.PodSpec{Containers: []core.Container{{Name: "web", Image: "web"}}}}, metav1.CreateOptions{}))
		return s.CheckPodIdentities(ctx)
	}
	failsWith(t, startAfter(time.Hour), "the pod default/web has no credentials")
	must(t, startAfter(0))
}

func (s *strict) policies(t *testing.T) {
	ctx := t.Context()
	group, _ := s.group(t, "general")
	managed := answered(s.EKS.ListNodegroups(ctx, &eks.ListNodegroupsInput{ClusterName: s.cluster.Name})).Nodegroups[0]
	role := new(path.Base(*answered(s.EKS.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: s.cluster.Name, NodegroupName: &managed})).Nodegroup.NodeRole))
	launch := func() error {
		return failure(s.AutoScaling.StartInstanceRefresh(ctx, &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: group.AutoScalingGroupName, Preferences: skipMatching}))
	}
	put := func(rest string) error {
		return failure(s.IAM.PutRolePolicy(ctx, &iam.PutRolePolicyInput{RoleName: role, PolicyName: new("tried"), PolicyDocument: new(
			`{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "ecr:BatchGetImage", ` + rest + `}]}`)}))
	}
	deny := func(rest string) error {
		must(t, put(rest))
		return launch()
	}
	failsWith(t, deny(`"NotResource": "arn:aws:ecr:*:*:repository/ours/*"`), "ecr:BatchGetImage (a statement denies it)")
	must(t, deny(`"Resource": "arn:aws:ecr:*:*:repository/ours/*"`))
	failsWith(t, deny(`"Resource": "*", "Condition": {"StringNotEquals": {"aws:RequestedRegion": "eu-west-1"}}`), "a statement denies it")
	must(t, deny(`"Resource": "*", "Condition": {"StringNotEquals": {"aws:RequestedRegion": "us-west-2"}}`))
	must(t, deny(`"Resource": "*", "Condition": {"StringNotEquals": {"aws:SourceVpc": "vpc-1"}}`))
	contains(t, s.unjudged(), "whether the role "+*role+" is allowed ecr:BatchGetImage")
	refusedWith(t, put(`"Resource": "arn:aws-cn:ecr:*:*:repository/*"`), "MalformedPolicyDocument", `Partition "aws-cn"`)
	answered(s.IAM.DeleteRolePolicy(ctx, &iam.DeleteRolePolicyInput{RoleName: role, PolicyName: new("tried")}))

	// moto has neither of the newer policies.
	driverWith := func(policy, revision string) error {
		return s.deploy(t, "addons", func(o *mistakes.Output) {
			o.Replace("addons/aws_iam_role_policy_attachment.ebs*", "service-role/AmazonEBSCSIDriverPolicy", policy)
			o.Set("addons/aws_eks_addon.ebs*", "configuration_values", `"{controller: {replicaCount: `+revision+`}}"`)
		})
	}
	failsWith(t, driverWith("AIDevOpsAgentAccessPolicy", "1"), "not allowed ec2:CreateVolume")
	must(t, driverWith("AmazonEBSCSIDriverPolicyV2", "2"))

	must(t, s.deploy(t, "addons", func(o *mistakes.Output) { o.Replace("addons/aws_iam_role.load-balancer*", "kube-system", "default") }))
	failsWith(t, s.CheckPodIdentities(ctx), "kube-system/aws-load-balancer-controller get no credentials", "aws:RequestTag/kubernetes-namespace")
	must(t, s.deploy(t, "addons", nil))
	must(t, s.CheckPodIdentities(ctx))
}

// The deploy has made an entry for the role of Identity Center, with its path.
func (s *strict) principals(t *testing.T) {
	admit := func(principal string) error {
		return failure(s.EKS.CreateAccessEntry(t.Context(), &eks.CreateAccessEntryInput{ClusterName: s.cluster.Name, PrincipalArn: &principal}))
	}
	failsWith(t, admit("arn:aws:iam::123456789012:role/AWSReservedSSO_Readers_0123456789abcdef"), "principalArn is invalid", "role/aws-reserved/")
	failsWith(t, admit("arn:aws:iam::123456789012:user/ann"), "user/ann does not exist")
	must(t, admit(*answered(s.IAM.CreateUser(t.Context(), &iam.CreateUserInput{UserName: new("ann")})).User.Arn))
	must(t, admit("arn:aws:iam::210987654321:user/bob"))
	contains(t, s.unjudged(), "whether the principal arn:aws:iam::210987654321:user/bob exists")
}
