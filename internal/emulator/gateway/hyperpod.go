package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// cloudFormationStack is a stack that holds one HyperPod cluster or its task governance, which moto's CloudFormation lacks.
type cloudFormationStack struct {
	ID      string `xml:"StackId"`
	Name    string `xml:"StackName"`
	Status  string `xml:"StackStatus"`
	Outputs []struct {
		OutputKey, OutputValue string
	} `xml:"Outputs>member"`
	Tags []struct{ Key, Value string } `xml:"Tags>member"`

	template string
	parsed   sagemaker.Template
	// guarded is set if its policy denies a replacement.
	guarded bool
}

func (s *cloudFormationStack) take(c *call, status string) error {
	if !sagemaker.IsKnown(c.form.Get("TemplateBody")) {
		return errors.New("a stack that holds a HyperPod cluster can hold nothing else")
	}
	template, _ := sagemaker.Parse(c.form.Get("TemplateBody"))
	s.guarded = s.guarded || strings.Contains(c.form.Get("StackPolicyBody"), "Update:Replace")
	s.template, s.parsed, s.Status, s.Tags = c.form.Get("TemplateBody"), template, status, nil
	for n := 1; c.form.Has(fmt.Sprintf("Tags.member.%d.Key", n)); n++ {
		s.Tags = append(s.Tags, struct{ Key, Value string }{c.form.Get(fmt.Sprintf("Tags.member.%d.Key", n)), c.form.Get(fmt.Sprintf("Tags.member.%d.Value", n))})
	}
	return nil
}

func (s *cloudFormationStack) isGovernedBy(other *cloudFormationStack) bool {
	governance, isGovernance := sagemaker.ParseGovernance(other.template)
	return isGovernance && len(s.Outputs) > 0 && s.Outputs[0].OutputValue == governance.ClusterArn
}

// govern has the data plane judge task governance, for the cluster that it names.
func (g *Gateway) govern(ctx context.Context, plane DataPlane, wanted sagemaker.Governance) error {
	out, err := g.self.CloudFormation.DescribeStacks(ctx, nil)
	if err != nil {
		return err
	}
	for _, stack := range out.Stacks {
		if len(stack.Outputs) == 0 || aws.ToString(stack.Outputs[0].OutputValue) != wanted.ClusterArn {
			continue
		}
		body, err := g.self.CloudFormation.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: stack.StackId})
		if err != nil {
			return err
		}
		template, _ := sagemaker.Parse(aws.ToString(body.TemplateBody))
		return plane.Govern(ctx, template.Cluster, wanted)
	}
	return errors.New("there is no HyperPod cluster " + wanted.ClusterArn)
}

func hyperPodPatches(place awsclient.Place) patches {
	var (
		stacks []*cloudFormationStack
		made   int
	)
	type identified struct {
		ID string `xml:"StackId"`
	}
	arn := func(service, resource string) string {
		return fmt.Sprintf("arn:%s:%s:%s:%s:%s", place.Partition(), service, place.Region, place.Account, resource)
	}
	named := func(c *call) int {
		return slices.IndexFunc(stacks, func(s *cloudFormationStack) bool {
			return s.ID == c.form.Get("StackName") || s.Name == c.form.Get("StackName")
		})
	}
	onStack := func(handle func(*call, *cloudFormationStack) (*reply, error)) patch {
		return func(_ context.Context, c *call) (*reply, error) {
			if i := named(c); i >= 0 {
				return handle(c, stacks[i])
			}
			return c.refuse("ValidationError", "Stack with id "+c.form.Get("StackName")+" does not exist"), nil
		}
	}
	list := func(c *call, some ...*cloudFormationStack) (*reply, error) {
		return succeed(c, struct {
			Stacks []*cloudFormationStack `xml:"Stacks>member"`
		}{some})
	}
	return patches{
		{"cloudformation", "CreateStack"}: func(_ context.Context, c *call) (*reply, error) {
			name := c.form.Get("StackName")
			if named(c) >= 0 {
				return c.refuse("AlreadyExistsException", "Stack ["+name+"] already exists"), nil
			}
			made++
			created := &cloudFormationStack{Name: name, ID: arn("cloudformation", fmt.Sprintf("stack/%s/%d", name, made))}
			if err := created.take(c, "CREATE_COMPLETE"); err != nil {
				return nil, err
			}
			for _, name := range created.parsed.Outputs { // a cluster's ARN is all that there is to give
				created.Outputs = append(created.Outputs, struct{ OutputKey, OutputValue string }{name, arn("sagemaker", fmt.Sprintf("cluster/%012d", made))})
			}
			stacks = append(stacks, created)
			return succeed(c, identified{created.ID})
		},
		{"cloudformation", "UpdateStack"}: onStack(func(c *call, s *cloudFormationStack) (*reply, error) {
			next, _ := sagemaker.Parse(c.form.Get("TemplateBody")) // another template changes everything
			if changed := s.parsed.CreateOnlyChanges(next); s.guarded && len(changed) > 0 {
				return c.refuse("ValidationError", "The stack would roll back: its policy denies Update:Replace, which a change to "+strings.Join(changed, ", ")+" needs"), nil
			}
			if err := s.parsed.CheckGroupUpdates(next); err != nil {
				return c.refuse("ValidationError", "The stack would roll back: "+err.Error()), nil //nolint:nilerr // the refusal is the answer
			}
			if err := s.take(c, "UPDATE_COMPLETE"); err != nil {
				return nil, err
			}
			return succeed(c, identified{s.ID})
		}),
		{"cloudformation", "DescribeStacks"}: func(ctx context.Context, c *call) (*reply, error) {
			if !c.form.Has("StackName") {
				return list(c, stacks...)
			}
			return onStack(func(c *call, s *cloudFormationStack) (*reply, error) { return list(c, s) })(ctx, c)
		},
		{"cloudformation", "GetTemplate"}: onStack(func(c *call, s *cloudFormationStack) (*reply, error) {
			return succeed(c, struct{ TemplateBody string }{s.template})
		}),
		{"cloudformation", "DeleteStack"}: func(_ context.Context, c *call) (*reply, error) {
			if i := named(c); i >= 0 {
				if holder := slices.IndexFunc(stacks, stacks[i].isGovernedBy); holder >= 0 {
					return c.refuse("ValidationError", "The quotas of "+stacks[holder].Name+" would outlive the cluster, and hold their names"), nil
				}
				stacks = slices.Delete(stacks, i, i+1)
			}
			return succeed(c, struct{}{})
		},
	}
}
