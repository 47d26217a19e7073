package constructs

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/aws/cloudwatchloggroup"
	"github.com/drydock/drydock/internal/synth/tftext"
)

func (s resourceScope) logGroup(id, name string, retentionDays int) cdktf.TerraformResource {
	return cloudwatchloggroup.NewCloudwatchLogGroup(s.scope, &id, &cloudwatchloggroup.CloudwatchLogGroupConfig{
		Provider: s.provider, DependsOn: s.after(), Name: &name, RetentionInDays: number(retentionDays),
		KmsKeyId: tftext.Ptr(s.kmsKey("")),
	})
}
