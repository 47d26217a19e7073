package unsaved

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func init() {
	maps.Copy(finders, map[string]finder{
		"aws_launch_template": (*search).launchTemplate, "aws_autoscaling_group": (*search).scalingGroup, "aws_key_pair": (*search).keyPair,
		"aws_placement_group": (*search).placementGroup, "aws_cloudformation_stack": (*search).hyperPod,
		"aws_ssm_document": (*search).document, "aws_ssm_association": (*search).documentRun,
	})
}

func (s *search) launchTemplate(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	templates, err := awsclient.All(ctx, ec2.NewDescribeLaunchTemplatesPaginator(s.AWS.EC2, nil),
		func(page *ec2.DescribeLaunchTemplatesOutput) []types.LaunchTemplate { return page.LaunchTemplates })
	return those(templates, func(t types.LaunchTemplate) (match, bool) {
		return match{id: *t.LaunchTemplateId, made: t.CreateTime}, s.isNamed(ctx, b, "name", t.LaunchTemplateName)
	}), err
}

func (s *search) scalingGroup(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	groups, err := awsclient.All(ctx, autoscaling.NewDescribeAutoScalingGroupsPaginator(s.AWS.AutoScaling, nil),
		func(page *autoscaling.DescribeAutoScalingGroupsOutput) []astypes.AutoScalingGroup {
			return page.AutoScalingGroups
		})
	return those(groups, func(g astypes.AutoScalingGroup) (match, bool) {
		return match{id: *g.AutoScalingGroupName, made: g.CreatedTime}, g.Status == nil && s.isNamed(ctx, b, "name", g.AutoScalingGroupName)
	}), err
}

func (s *search) keyPair(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeKeyPairs(ctx, nil)
	if err != nil {
		return nil, err
	}
	return those(out.KeyPairs, func(k types.KeyPairInfo) (match, bool) {
		return match{id: *k.KeyName, made: k.CreateTime}, s.isNamed(ctx, b, "key_name", k.KeyName)
	}), nil
}

func (s *search) placementGroup(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribePlacementGroups(ctx, nil)
	if err != nil {
		return nil, err
	}
	return those(out.PlacementGroups, func(g types.PlacementGroup) (match, bool) {
		return match{id: *g.GroupName}, s.isNamed(ctx, b, "name", g.GroupName)
	}), nil
}

func (s *search) hyperPod(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	stacks, err := awsclient.All(ctx, cloudformation.NewDescribeStacksPaginator(s.AWS.CloudFormation, nil),
		func(page *cloudformation.DescribeStacksOutput) []cfntypes.Stack { return page.Stacks })
	return those(stacks, func(stack cfntypes.Stack) (match, bool) {
		m := match{id: *stack.StackId, made: stack.CreationTime}
		switch stack.StackStatus {
		case cfntypes.StackStatusCreateInProgress, cfntypes.StackStatusRollbackInProgress:
			m.busy = true
		case cfntypes.StackStatusRollbackComplete:
			m.remove = s.aws("cloudformation", "delete-stack", "--stack-name", *stack.StackName)
		}
		return m, stack.StackStatus != cfntypes.StackStatusDeleteComplete && s.isNamed(ctx, b, "name", stack.StackName)
	}), err
}

// document is named after its script's digest, which only the engine works out.
func (s *search) document(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	pages := ssm.NewListDocumentsPaginator(s.AWS.SSM, &ssm.ListDocumentsInput{Filters: []ssmtypes.DocumentKeyValuesFilter{{Key: new("Owner"), Values: []string{"Self"}}}})
	documents, err := awsclient.All(ctx, pages, func(page *ssm.ListDocumentsOutput) []ssmtypes.DocumentIdentifier { return page.DocumentIdentifiers })
	return those(documents, func(d ssmtypes.DocumentIdentifier) (match, bool) {
		return match{id: *d.Name, made: d.CreatedDate}, endsInDigits(b.Get("name"), 16).MatchString(*d.Name)
	}), err
}

func (s *search) documentRun(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	i := slices.IndexFunc(b.Uses(), func(used *tfmodel.Block) bool { return used.Type == "aws_ssm_document" })
	if i < 0 {
		return nil, nil
	}
	associations, err := awsclient.All(ctx, ssm.NewListAssociationsPaginator(s.AWS.SSM, nil),
		func(page *ssm.ListAssociationsOutput) []ssmtypes.Association { return page.Associations })
	return those(associations, func(a ssmtypes.Association) (match, bool) {
		return match{id: *a.AssociationId}, s.is(ctx, a.Name, b.Uses()[i].Attribute("name"))
	}), err
}
