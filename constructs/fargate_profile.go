package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// FargateProfileProps configure a FargateProfile.
type FargateProfileProps struct {
	FargateProfileOptions
	// Name starts the profile's name. No tokens. Default: the construct's id.
	Name string
	// Cluster needs its Name and Region. If it has nodes too, give its EksCluster AdmitClusterSecurityGroup.
	Cluster Cluster
	Vpc     Vpc
	// Logs are where the containers' output goes. Default: nowhere.
	Logs *FargateLogs
	// AwsAuth keeps the role's row in a cluster whose NodeAuth is awsAuth. Default: EKS makes an access entry.
	AwsAuth *AwsAuth

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// FargateProfile runs the pods that it selects on Fargate. A change makes its successor first, and then restarts those pods.
type FargateProfile struct {
	Construct cdk.Construct
	// RoleArn is that of the pod execution role.
	RoleArn string
	// Role is the aws_iam_role, or nil if the role was given.
	Role cdktf.TerraformResource
	// Resource is the aws_eks_fargate_profile. Whatever creates its pods must depend on it: an earlier pod stays Pending.
	Resource cdktf.TerraformResource
}

// NewFargateProfile creates a profile with its pod execution role.
func NewFargateProfile(scope cdk.Construct, id string, props FargateProfileProps) (*FargateProfile, error) {
	props.Name = cmp.Or(props.Name, id)
	faults := props.Validate(props.Name, props.Vpc)
	props.Cluster.checkIdentity(&faults)
	props.Vpc.checkWiring(&faults)
	props.FargateProfileOptions = props.WithDefaults(props.Vpc)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *FargateProfile {
		execution := s.podExecutionRole(props)
		s = s.waitingFor(execution.grants...)
		if props.Logs != nil { // a pod reads the settings only when it starts
			s = s.waitingFor(props.Logs.Resource)
		}
		if props.AwsAuth != nil {
			s = s.waitingFor(props.AwsAuth.admitAs(execution, "system:node:{{SessionName}}", "system:node-proxier"))
		}

		// EKS changes one profile of a cluster at a time. The provider holds a lock for that, so they need no order among them.
		profile := s.unbound("profile", "aws_eks_fargate_profile")
		profile.AddOverride(new("cluster_name"), props.Cluster.Name)
		profile.AddOverride(new("pod_execution_role_arn"), execution.arn)
		profile.AddOverride(new("subnet_ids"), tftext.List(props.subnetIDs()))
		profile.AddOverride(new("selector"), props.selectorBlocks())
		if len(props.Tags) > 0 {
			profile.AddOverride(new("tags"), tftext.Map(props.Tags))
		}
		// A pod that is made while no profile selects it stays Pending, so the successor comes first, and needs another name.
		// The type has no name_prefix. An ignored argument is read again only for a replacement, which comes to the same.
		profile.AddOverride(new("fargate_profile_name"), props.Name+"-${substr(uuid(), 0, 8)}")
		profile.SetLifecycle(&cdktf.TerraformResourceLifecycle{CreateBeforeDestroy: new(true), IgnoreChanges: []string{"fargate_profile_name"}})
		return &FargateProfile{Construct: s.scope, RoleArn: execution.arn, Role: execution.resource, Resource: profile}
	})
}

func (s resourceScope) podExecutionRole(p FargateProfileProps) *role {
	if p.RoleArn != "" {
		return existingRole(p.RoleArn)
	}
	trust := s.trustService("eks-fargate-pods")
	trust.Condition = iampolicy.If("ArnLike", "aws:SourceArn",
		s.arn("eks:"+p.Cluster.Region+":"+*s.caller().AccountId()+":fargateprofile/"+p.Cluster.Name+"/*"))
	created := s.newRole(p.Cluster.Name+"-fargate-"+p.Name, trust)
	created.attach("AmazonEKSFargatePodExecutionRolePolicy")
	created.permit(p.Permissions)
	if p.Logs != nil {
		// Without logs:CreateLogGroup, late records cannot bring the group back after a destroy.
		created.allow("write-logs", iampolicy.Statement{
			Action: iampolicy.Actions("logs:", "CreateLogStream DescribeLogStreams PutLogEvents"), Resource: []string{p.Logs.LogGroupArn + ":*"},
		})
	}
	return created
}

func (p FargateProfileProps) subnetIDs() []string {
	if p.Vpc.PodCidr != "" {
		p.Vpc.PrivateSubnets = p.Vpc.PodSubnets
	}
	return p.Vpc.subnetIDs(PrivateSubnets, p.Zones)
}

func (o FargateProfileOptions) selectorBlocks() (blocks []map[string]any) {
	for _, selector := range o.Selectors {
		block := map[string]any{"namespace": tftext.Escape(selector.Namespace)}
		if len(selector.Labels) > 0 {
			block["labels"] = tftext.Map(selector.Labels)
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// corednsFargateValues restart the pods with each version of Kubernetes, since a pod on Fargate keeps the kubelet that it began with.
func corednsFargateValues(cluster Cluster) Values {
	return Values{"computeType": "Fargate", "podAnnotations": Values{"drydock/kubernetes-version": cluster.Version}}
}
