package sweep

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// balancing is a load balancer or a target group.
type balancing struct {
	kind, name string
	// arn is empty for a classic load balancer.
	arn  string
	tags tags
	// groups are a balancer's security groups, and users are the ARNs of a target group's balancers.
	groups, users []string
	protected     bool
}

const (
	classicKind     = "classic load balancer"
	targetGroupKind = "target group"
	// tagBatch is the most that DescribeTags takes.
	tagBatch = 20
)

// interfaceDescription is how ELB describes the balancer's network interfaces.
func (b balancing) interfaceDescription() string {
	if _, path, found := strings.Cut(b.arn, ":loadbalancer/"); found {
		return "ELB " + path
	}
	return "ELB " + b.name
}

func (s *Sweeper) balancers(ctx context.Context) ([]balancing, error) {
	classic, err := s.classicBalancers(ctx)
	if err != nil {
		return nil, err
	}
	all, err := awsclient.All(ctx, elbv2.NewDescribeLoadBalancersPaginator(s.AWS.ELBv2, &elbv2.DescribeLoadBalancersInput{}),
		func(page *elbv2.DescribeLoadBalancersOutput) []elbv2types.LoadBalancer { return page.LoadBalancers })
	if err != nil {
		return nil, err
	}
	var found []balancing
	for _, b := range all {
		if aws.ToString(b.VpcId) == s.VpcID {
			found = append(found, balancing{
				kind: string(b.Type) + " load balancer", name: aws.ToString(b.LoadBalancerName), arn: aws.ToString(b.LoadBalancerArn), groups: b.SecurityGroups,
			})
		}
	}
	if err := s.readTags(ctx, found); err != nil {
		return nil, err
	}
	for i, b := range found {
		if !b.tags.leftBy(s.Cluster) {
			continue
		}
		out, err := s.AWS.ELBv2.DescribeLoadBalancerAttributes(ctx, &elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: &b.arn})
		if err != nil {
			return nil, err
		}
		found[i].protected = slices.ContainsFunc(out.Attributes, func(a elbv2types.LoadBalancerAttribute) bool {
			return aws.ToString(a.Key) == "deletion_protection.enabled" && aws.ToString(a.Value) == "true"
		})
	}
	return append(classic, found...), nil
}

func (s *Sweeper) classicBalancers(ctx context.Context) ([]balancing, error) {
	all, err := awsclient.All(ctx, elb.NewDescribeLoadBalancersPaginator(s.AWS.ELB, &elb.DescribeLoadBalancersInput{}),
		func(page *elb.DescribeLoadBalancersOutput) []elbtypes.LoadBalancerDescription {
			return page.LoadBalancerDescriptions
		})
	if err != nil {
		return nil, err
	}
	var (
		found []balancing
		names []string
	)
	byName := map[string]tags{}
	for _, b := range all {
		if name := aws.ToString(b.LoadBalancerName); aws.ToString(b.VPCId) == s.VpcID {
			byName[name], names = tags{}, append(names, name)
			found = append(found, balancing{kind: classicKind, name: name, tags: byName[name], groups: b.SecurityGroups})
		}
	}
	for batch := range slices.Chunk(names, tagBatch) {
		out, err := s.AWS.ELB.DescribeTags(ctx, &elb.DescribeTagsInput{LoadBalancerNames: batch})
		if err != nil {
			return nil, err
		}
		for _, described := range out.TagDescriptions {
			for _, tag := range described.Tags {
				if into, asked := byName[aws.ToString(described.LoadBalancerName)]; asked {
					into[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
				}
			}
		}
	}
	return found, nil
}

func (s *Sweeper) targetGroups(ctx context.Context) ([]balancing, error) {
	all, err := awsclient.All(ctx, elbv2.NewDescribeTargetGroupsPaginator(s.AWS.ELBv2, &elbv2.DescribeTargetGroupsInput{}),
		func(page *elbv2.DescribeTargetGroupsOutput) []elbv2types.TargetGroup { return page.TargetGroups })
	if err != nil {
		return nil, err
	}
	var found []balancing
	for _, group := range all {
		if aws.ToString(group.VpcId) == s.VpcID {
			found = append(found, balancing{
				kind: targetGroupKind, name: aws.ToString(group.TargetGroupName), arn: aws.ToString(group.TargetGroupArn), users: group.LoadBalancerArns,
			})
		}
	}
	return found, s.readTags(ctx, found)
}

func (s *Sweeper) readTags(ctx context.Context, things []balancing) error {
	for batch := range slices.Chunk(things, tagBatch) {
		var arns []string
		for _, thing := range batch {
			arns = append(arns, thing.arn)
		}
		out, err := s.AWS.ELBv2.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns})
		if err != nil {
			return err
		}
		for _, described := range out.TagDescriptions {
			if i := slices.Index(arns, aws.ToString(described.ResourceArn)); i >= 0 {
				batch[i].tags = tags{}
				for _, tag := range described.Tags {
					batch[i].tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
				}
			}
		}
	}
	return nil
}

func (b balancing) remove(ctx context.Context, clients *awsclient.Clients) (err error) {
	switch b.kind {
	case classicKind:
		_, err = clients.ELB.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &b.name})
	case targetGroupKind:
		_, err = clients.ELBv2.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &b.arn})
	default:
		_, err = clients.ELBv2.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: &b.arn})
	}
	return err
}
