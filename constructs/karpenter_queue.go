package constructs

import (
	"encoding/json"

	"github.com/drydock/drydock/internal/synth/iampolicy"
)

// interruptionEvents tell that an instance is about to go.
var interruptionEvents = []struct{ id, source, detailType string }{
	{"health", "aws.health", "AWS Health Event"},
	{"spot", "aws.ec2", "EC2 Spot Instance Interruption Warning"},
	{"rebalance", "aws.ec2", "EC2 Instance Rebalance Recommendation"},
	{"state", "aws.ec2", "EC2 Instance State-change Notification"},
	{"reservation", "aws.ec2", "EC2 Capacity Reservation Instance Interruption Warning"},
}

type eventQueue struct {
	name, arn string
	ready     []dependable
}

// interruptionQueue takes no key of the user's, whose policy would have to admit EventBridge. The events hold only ids.
func (s resourceScope) interruptionQueue(name string) eventQueue {
	// SQS allows 80 characters and EventBridge 64, and Terraform appends 26.
	const queuePrefixLimit, rulePrefixLimit, retentionSeconds = 54, 38, 300
	queue := s.unbound("queue", "aws_sqs_queue")
	queue.AddOverride(new("name_prefix"), namePrefix(name, queuePrefixLimit))
	queue.AddOverride(new("message_retention_seconds"), retentionSeconds)
	queue.AddOverride(new("sqs_managed_sse_enabled"), true)
	q := eventQueue{name: *queue.GetStringAttribute(new("name")), arn: *queue.GetStringAttribute(new("arn"))}

	var rules []string
	for _, event := range interruptionEvents {
		pattern, _ := json.Marshal(map[string][]string{"source": {event.source}, "detail-type": {event.detailType}}) // text always encodes
		rule := s.unbound(event.id, "aws_cloudwatch_event_rule")
		rule.AddOverride(new("name_prefix"), namePrefix(name, rulePrefixLimit))
		rule.AddOverride(new("description"), event.detailType+", for Karpenter")
		rule.AddOverride(new("event_pattern"), string(pattern))
		target := s.unbound(event.id+"-target", "aws_cloudwatch_event_target")
		target.AddOverride(new("rule"), rule.GetStringAttribute(new("name")))
		target.AddOverride(new("target_id"), "queue")
		target.AddOverride(new("arn"), q.arn)
		rules, q.ready = append(rules, *rule.GetStringAttribute(new("arn"))), append(q.ready, target)
	}

	policy := s.unbound("senders", "aws_sqs_queue_policy")
	policy.AddOverride(new("queue_url"), queue.GetStringAttribute(new("url")))
	policy.AddOverride(new("policy"), iampolicy.Document(
		iampolicy.Statement{
			Principal: map[string]string{"Service": "events.amazonaws.com"}, Action: []string{"sqs:SendMessage"}, Resource: []string{q.arn},
			Condition: iampolicy.If("ArnEquals", "aws:SourceArn", rules...),
		},
		iampolicy.Statement{
			Effect: "Deny", Principal: map[string]string{"AWS": "*"}, Action: []string{"sqs:*"}, Resource: []string{q.arn},
			Condition: iampolicy.If("Bool", "aws:SecureTransport", "false"),
		},
	))
	q.ready = append(q.ready, policy)
	return q
}
