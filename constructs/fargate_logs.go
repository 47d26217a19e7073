package constructs

import (
	"cmp"
	"fmt"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/providers/kubernetes/configmapv1"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// FargateLogsNamespace is where Fargate looks for the settings of its log router.
const FargateLogsNamespace = "aws-observability"

// FargateLogsProps configure FargateLogs.
type FargateLogsProps struct {
	// Cluster needs its Name and Region. Its LogRetentionDays are followed.
	Cluster Cluster

	Provider           cdktf.TerraformProvider
	KubernetesProvider cdktf.TerraformProvider
	DependsOn          []cdktf.ITerraformDependable
}

// FargateLogs send the output of every container on Fargate to CloudWatch Logs. A cluster has one. Pass it to each FargateProfile.
type FargateLogs struct {
	Construct cdk.Construct
	// LogGroupName is /aws/eks-fargate/ and the cluster's name.
	LogGroupName, LogGroupArn string
	// Resource is the kubernetes_config_map_v1 that the log router reads.
	Resource cdktf.TerraformResource
}

// The log router is Fluent Bit. Its parser takes containerd's prefix off each line.
const (
	fargateLogParsers = `[PARSER]
    Name containerd
    Format regex
    Regex ^(?<time>\S+) (?<stream>\S+) (?<part>\S+) (?<log>.*)$
    Time_Key time
    Time_Format %Y-%m-%dT%H:%M:%S.%L%z
`
	fargateLogFilters = `[FILTER]
    Name parser
    Match kube.*
    Key_Name log
    Parser containerd
`
	fargateLogOutput = `[OUTPUT]
    Name cloudwatch_logs
    Match kube.*
    region %s
    log_group_name %s
    log_stream_prefix pod-
    auto_create_group false
`
)

// NewFargateLogs creates the log group, and the namespace and ConfigMap that switch Fargate's log router on.
func NewFargateLogs(scope cdk.Construct, id string, props FargateLogsProps) (*FargateLogs, error) {
	var faults fault.List
	cluster := props.Cluster
	cluster.checkIdentity(&faults)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *FargateLogs {
		group := s.logGroup("group", "/aws/eks-fargate/"+cluster.Name, cmp.Or(cluster.LogRetentionDays, defaultLogRetentionDays))
		logs := &FargateLogs{
			Construct: s.scope, LogGroupName: *group.GetStringAttribute(new("name")), LogGroupArn: *group.GetStringAttribute(new("arn")),
		}
		s = s.using(props.KubernetesProvider)
		namespace := s.namespace(FargateLogsNamespace, NamespaceOptions{Labels: map[string]string{FargateLogsNamespace: "enabled"}}, nil)
		logs.Resource = configmapv1.NewConfigMapV1(s.scope, new("settings"), &configmapv1.ConfigMapV1Config{
			Provider: s.provider, DependsOn: s.after(namespace.Resource),
			Metadata: &configmapv1.ConfigMapV1Metadata{Name: new("aws-logging"), Namespace: new(FargateLogsNamespace)},
			Data: tftext.Map(map[string]string{
				"parsers.conf": fargateLogParsers, "filters.conf": fargateLogFilters,
				"output.conf": fmt.Sprintf(fargateLogOutput, cluster.Region, logs.LogGroupName),
			}),
		})
		return logs
	})
}
