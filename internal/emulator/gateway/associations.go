package gateway

import (
	"context"
	"encoding/json"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"
	"github.com/google/uuid"
)

// associations are missing from moto. One is Pending until whoever plays the SSM agent reports on it.
type associations struct {
	byID map[string]*types.AssociationDescription
	tags map[string][]types.Tag
}

var noAssociation = &refusal{"AssociationDoesNotExist", "The specified association doesn't exist."}

func associationPatches(m moto) patches {
	a := associations{map[string]*types.AssociationDescription{}, map[string][]types.Tag{}}
	return patches{
		{"ssm", "CreateAssociation"}:       typed(a.create),
		{"ssm", "ListAssociations"}:        typed(a.list),
		{"ssm", "DescribeAssociation"}:     typed(a.describe),
		{"ssm", "UpdateAssociation"}:       typed(a.update),
		{"ssm", "UpdateAssociationStatus"}: typed(a.report),
		{"ssm", "DeleteAssociation"}:       typed(a.delete),
		{"ssm", "ListTagsForResource"}: func(ctx context.Context, c *call) (*reply, error) {
			var in struct{ ResourceType string }
			if json.Unmarshal(c.body, &in) != nil || in.ResourceType != "Association" {
				return m.forward(ctx, c)
			}
			return typed(a.listTags)(ctx, c)
		},
	}
}

func (a associations) create(in *ssm.CreateAssociationInput) (ssm.CreateAssociationOutput, *refusal) {
	id := uuid.NewString()
	a.byID[id] = &types.AssociationDescription{AssociationId: &id, Name: in.Name, Targets: in.Targets, Overview: &types.AssociationOverview{Status: new("Pending")}}
	a.byID[id].ScheduleExpression, a.tags[id] = in.ScheduleExpression, in.Tags
	return ssm.CreateAssociationOutput{AssociationDescription: a.byID[id]}, nil
}

func (a associations) list(*ssm.ListAssociationsInput) (out ssm.ListAssociationsOutput, _ *refusal) {
	for _, one := range a.byID {
		out.Associations = append(out.Associations, types.Association{AssociationId: one.AssociationId, Name: one.Name, Targets: one.Targets, Overview: one.Overview})
	}
	return out, nil
}

func (a associations) describe(in *ssm.DescribeAssociationInput) (out ssm.DescribeAssociationOutput, _ *refusal) {
	if out.AssociationDescription = a.byID[aws.ToString(in.AssociationId)]; out.AssociationDescription == nil {
		return out, noAssociation
	}
	return out, nil
}

// update has the association run again.
func (a associations) update(in *ssm.UpdateAssociationInput) (out ssm.UpdateAssociationOutput, _ *refusal) {
	if out.AssociationDescription = a.byID[aws.ToString(in.AssociationId)]; out.AssociationDescription == nil {
		return out, noAssociation
	}
	out.AssociationDescription.ScheduleExpression = in.ScheduleExpression
	out.AssociationDescription.Targets, out.AssociationDescription.Overview = in.Targets, &types.AssociationOverview{Status: new("Pending")}
	return out, nil
}

// statusReport is the SDK's input less its date, which encoding/json cannot read.
type statusReport struct {
	Name              string
	AssociationStatus struct{ Name, Message *string }
}

func (a associations) report(in *statusReport) (out ssm.UpdateAssociationStatusOutput, _ *refusal) {
	for _, one := range a.byID {
		if aws.ToString(one.Name) == in.Name {
			one.Overview = &types.AssociationOverview{Status: in.AssociationStatus.Name, DetailedStatus: in.AssociationStatus.Message}
			return ssm.UpdateAssociationStatusOutput{AssociationDescription: one}, nil
		}
	}
	return out, noAssociation
}

func (a associations) delete(in *ssm.DeleteAssociationInput) (out ssm.DeleteAssociationOutput, _ *refusal) {
	id := aws.ToString(in.AssociationId)
	if a.byID[id] == nil {
		return out, noAssociation
	}
	delete(a.byID, id)
	return out, nil
}

func (a associations) listTags(in *ssm.ListTagsForResourceInput) (ssm.ListTagsForResourceOutput, *refusal) {
	return ssm.ListTagsForResourceOutput{TagList: a.tags[aws.ToString(in.ResourceId)]}, nil
}
