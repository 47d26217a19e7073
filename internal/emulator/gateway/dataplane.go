package gateway

import (
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
	"github.com/drydock/drydock/internal/emulator/limitation"
)

// DataPlane plays a cluster's machines. It is called before the caller gets its answer, and may call the gateway.
type DataPlane interface {
	eks.DataPlane
	// CheckReservation says why a group's capacity reservation has no room for one more instance.
	CheckReservation(ctx context.Context, group string) error
	// CheckHyperPod says why SageMaker could not bring a cluster into service.
	CheckHyperPod(ctx context.Context, cluster sagemaker.Cluster) error
	// Govern says why it would refuse that cluster's policy and quotas.
	Govern(ctx context.Context, cluster sagemaker.Cluster, wanted sagemaker.Governance) error
}

// Attach has machines judged and started from now on. Until then every group and add-on is taken to work.
func (g *Gateway) Attach(plane DataPlane) {
	g.plane.Store(&plane)
	g.eks.Attach(plane)
}

// Reserve makes a capacity reservation, which moto lacks, for a number of instances.
func (g *Gateway) Reserve(id string, instances int) { g.reservations.Store(id, instances) }

// Reserved returns the size of a capacity reservation.
func (g *Gateway) Reserved(id string) (instances int, known bool) {
	stored, _ := g.reservations.Load(id)
	instances, known = stored.(int)
	return instances, known
}

// HasCNI reports whether a cluster has the VPC CNI, which EKS's API does not tell of a self-managed one.
func (g *Gateway) HasCNI(cluster string) bool { return g.eks.HasCNI(cluster) }

// Associations lists a cluster's Pod Identity associations, with when each takes effect.
func (g *Gateway) Associations(cluster string) []eks.Association { return g.eks.Associations(cluster) }

// DelayAssociations sets how long new Pod Identity associations take to work.
func (g *Gateway) DelayAssociations(delay time.Duration) { g.eks.DelayAssociations(delay) }

// invokedByEKS marks the calls that EKS makes for a managed group, of which it tells the data plane itself.
const invokedByEKS = "X-Rehearsal-Invoked-By-Eks"

// resizing are the other calls after which there are more or fewer machines.
var resizing = []string{
	"UpdateAutoScalingGroup", "DeleteAutoScalingGroup", "SetDesiredCapacity", "TerminateInstanceInAutoScalingGroup",
	"CreateStack", "UpdateStack", "DeleteStack",
}

// withMachines answers a call, and refuses at once what on AWS would be accepted and never work, or roll back.
func (g *Gateway) withMachines(ctx context.Context, c *call, plane DataPlane) *reply {
	if template, isCluster := sagemaker.Parse(c.form.Get("TemplateBody")); isCluster && c.service == "cloudformation" {
		if err := plane.CheckHyperPod(ctx, template.Cluster); err != nil {
			return c.refuse("ValidationError", "The stack would roll back: "+err.Error())
		}
	}
	if governance, isGovernance := sagemaker.ParseGovernance(c.form.Get("TemplateBody")); isGovernance && c.service == "cloudformation" {
		if err := g.govern(ctx, plane, governance); err != nil {
			return c.refuse("ValidationError", "The stack would roll back: "+err.Error())
		}
	}
	answer := g.patched(ctx, c)
	group := c.form.Get("AutoScalingGroupName")
	switch {
	case !answer.ok():
	case c.action == "CreateAutoScalingGroup":
		err := plane.Launch(ctx, group)
		if err == nil {
			break
		}
		// If this fails too, the group shows as a leftover.
		_, _ = g.self.AutoScaling.DeleteAutoScalingGroup(ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: &group, ForceDelete: new(true)})
		return c.refuse("NodeCreationFailure", "The instances would not join the cluster: "+err.Error())
	case slices.Contains(resizing, c.action):
		if err := plane.SyncNodes(ctx); err != nil {
			return c.refuse(limitation.Code, "the rehearsal's nodes cannot follow "+c.action+": "+err.Error())
		}
	}
	return answer
}
