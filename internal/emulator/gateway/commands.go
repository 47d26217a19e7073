package gateway

import (
	"context"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"
	"github.com/google/uuid"
)

// Agents plays the SSM agents of instances.
type Agents interface {
	RunCommand(ctx context.Context, instance, document string, parameters map[string][]string) error
}

// AttachAgents has commands run. moto would report each as a success, and run none.
func (g *Gateway) AttachAgents(agents Agents) { g.agents.Store(&agents) }

func (g *Gateway) commandPatches() patches {
	var results sync.Map
	send := func(in *ssm.SendCommandInput) (out ssm.SendCommandOutput, _ *refusal) {
		agents, id := g.agents.Load(), uuid.NewString()
		if agents == nil || len(in.InstanceIds) != 1 {
			return out, &refusal{"InvalidInstanceId", "A rehearsal runs a command only on one of Nomad's machines."}
		}
		results.Store(id, ssm.GetCommandInvocationOutput{Status: types.CommandInvocationStatusInProgress})
		go func() {
			result := ssm.GetCommandInvocationOutput{Status: types.CommandInvocationStatusSuccess}
			if err := (*agents).RunCommand(context.Background(), in.InstanceIds[0], aws.ToString(in.DocumentName), in.Parameters); err != nil {
				result.Status, result.StandardErrorContent = types.CommandInvocationStatusFailed, new(err.Error())
			}
			results.Store(id, result)
		}()
		return ssm.SendCommandOutput{Command: &types.Command{CommandId: &id}}, nil
	}
	get := func(in *ssm.GetCommandInvocationInput) (out ssm.GetCommandInvocationOutput, _ *refusal) {
		if result, sent := results.Load(aws.ToString(in.CommandId)); sent {
			return result.(ssm.GetCommandInvocationOutput), nil
		}
		return out, &refusal{"InvocationDoesNotExist", "No such command has been sent."}
	}
	return patches{{"ssm", "SendCommand"}: typed(send), {"ssm", "GetCommandInvocation"}: typed(get)}
}
