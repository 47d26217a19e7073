package cost

import (
	"encoding/json"
	"fmt"

	"github.com/drydock/drydock/internal/catalog/hyperpod"
)

func init() { pricers["aws_cloudformation_stack"] = (*bill).hyperPod }

func (b *bill) hyperPod() {
	var template hyperpod.Template
	if json.Unmarshal([]byte(b.resource.Text("template_body")), &template) != nil {
		b.unpriced("all that the CloudFormation stack makes")
	}
	for _, group := range template.Resources.Cluster.Properties.InstanceGroups {
		what := fmt.Sprintf("%d × %s", group.InstanceCount, group.InstanceType)
		product := Product{Service: "AmazonSageMaker", UsageType: "Cluster:" + group.InstanceType}
		if b.warnOfAccelerators(group.InstanceType, group.InstanceCount); group.TrainingPlanArn != "" {
			b.unpriced(what + ", paid for by a training plan")
		} else if group.IsSpot() {
			b.byUse(what + " on Spot, whose price moves: the most is the on-demand price, and the least leaves it out")
			b.charge(what+" in "+group.InstanceGroupName, product, 0, float64(group.InstanceCount*hoursInAMonth))
		} else {
			b.hourly(what+" in "+group.InstanceGroupName, product, group.InstanceCount)
		}
		b.unpriced("the disks of its nodes")
	}
}
