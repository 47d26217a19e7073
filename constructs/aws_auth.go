package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/kubernetes/configmapv1"
	"github.com/drydock/drydock/internal/synth/tftext"
	"github.com/drydock/drydock/internal/synth/yamltext"
)

// AwsAuthProps configure an AwsAuth.
type AwsAuthProps struct {
	// Provider is a Kubernetes provider.
	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// AwsAuth is the aws-auth ConfigMap of a cluster whose NodeAuth is awsAuth.
// Pass it to every node group, managed ones too, in the same stack. It then
// precedes them with all their rows, so EKS has none to add and Terraform
// none to drop.
type AwsAuth struct {
	Construct cdk.Construct
	// Resource is the kubernetes_config_map_v1.
	Resource cdktf.TerraformResource

	configMap configmapv1.ConfigMapV1
	rows      []awsAuthRow
}

type awsAuthRow struct {
	RoleArn  string   `json:"rolearn"`
	Username string   `json:"username"`
	Groups   []string `json:"groups"`
}

// NewAwsAuth creates the ConfigMap. Node groups add their own rows.
func NewAwsAuth(scope cdk.Construct, id string, props AwsAuthProps) (*AwsAuth, error) {
	return build(within(scope, props.Provider, props.DependsOn), id, nil, func(s resourceScope) *AwsAuth {
		configMap := configmapv1.NewConfigMapV1(s.scope, new("config-map"), &configmapv1.ConfigMapV1Config{
			Provider: s.provider, DependsOn: s.after(),
			Metadata: &configmapv1.ConfigMapV1Metadata{Name: new("aws-auth"), Namespace: new("kube-system")},
		})
		return &AwsAuth{Construct: s.scope, Resource: configMap, configMap: configMap}
	})
}

// admit adds a node role's row, and returns what its nodes must wait for.
func (a *AwsAuth) admit(nodeRole *role) dependable { return a.admitAs(nodeRole, nodeUsername) }

const nodeUsername = "system:node:{{EC2PrivateDNSName}}"

func (a *AwsAuth) admitAs(nodeRole *role, username string, moreGroups ...string) dependable {
	arn := nodeRole.arnWithoutPath() // aws-auth matches no ARN that has a path
	a.rows = append(a.rows, awsAuthRow{arn, username, append([]string{"system:bootstrappers", "system:nodes"}, moreGroups...)})
	a.configMap.SetData(tftext.Map(map[string]string{"mapRoles": yamltext.Must(a.rows)}))
	return a.configMap
}
