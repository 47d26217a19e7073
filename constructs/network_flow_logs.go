package constructs

import (
	"strings"

	"github.com/drydock/drydock/internal/providers/aws/cloudwatchloggroup"
	"github.com/drydock/drydock/internal/providers/aws/flowlog"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

func (n networkBuilder) flowLogs() {
	if n.FlowLogs == nil {
		return
	}
	s := n.child("flow-logs")
	logs := cloudwatchloggroup.NewCloudwatchLogGroup(s.scope, new("logs"), &cloudwatchloggroup.CloudwatchLogGroupConfig{
		Provider:        s.provider,
		Name:            new("/aws/vpc/" + n.Name + "/" + *n.vpcID),
		RetentionInDays: number(n.FlowLogs.RetentionDays),
		KmsKeyId:        tftext.Ptr(s.kmsKey("")),
	})
	trust := s.trustService("vpc-flow-logs")
	trust.Condition = iampolicy.If("StringEquals", "aws:SourceAccount", *s.caller().AccountId())
	writer := s.newRole(n.Name+"-flow-logs", trust)
	// Without logs:CreateLogGroup, late records cannot bring the group back after a destroy.
	writer.allow("write-logs",
		iampolicy.Statement{Action: iampolicy.Actions("logs:", "CreateLogStream DescribeLogStreams PutLogEvents"), Resource: []string{*logs.Arn() + ":*"}},
		iampolicy.Statement{Action: []string{"logs:DescribeLogGroups"}, Resource: iampolicy.Everything()},
	)
	flowlog.NewFlowLog(s.scope, new("flow-log"), &flowlog.FlowLogConfig{
		Provider: s.provider, DependsOn: s.after(writer.grants...),
		VpcId:          n.vpcID,
		TrafficType:    new(strings.ToUpper(n.FlowLogs.Traffic)),
		LogDestination: logs.Arn(),
		IamRoleArn:     &writer.arn,
	})
}
