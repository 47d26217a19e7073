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
		if b.warnOfAccelerators(group.InstanceType, group.InstanceCount); group.TrainingPlanArn != "" {
			b.unpriced(what + ", paid for by a training plan")
		} else {
			b.hourly(what+" in "+group.InstanceGroupName, Product{Service: "AmazonSageMaker", UsageType: "Cluster:" + group.InstanceType}, group.InstanceCount)
		}
		b.unpriced("the disks of its nodes")
	}
}
