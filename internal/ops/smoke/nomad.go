package smoke

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/sys/anonymous"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func (s Subject) nomadTests() []Test {
	if !s.Config.Resolve().RunsNomad {
		return nil
	}
	state := s.States[stackgraph.Nomad]
	tests := []Test{{Kind: "Nomad has its plugin, volumes and jobs", Run: func(ctx context.Context) error {
		return s.onServer(ctx, state.Output("setup_document"), map[string][]string{"action": {"check"}})
	}}}
	if s.Config.Nomad.Efs == nil {
		return tests
	}
	for _, volume := range slices.Sorted(maps.Keys(s.Config.Nomad.Efs.Volumes)) {
		script := nomadscript.Probe{Region: s.Config.Region, OperatorSecret: state.Output("operator_secret_arn"), Volume: volume, Patience: s.Patience}.Script()
		tests = append(tests, Test{"a Nomad job mounts its volume", volume, func(ctx context.Context) error {
			return s.onServer(ctx, "AWS-RunShellScript", map[string][]string{"commands": {script}})
		}})
	}
	return tests
}

// onServer runs a document through SSM, since a server has no other way in. It goes on to its end if this program does not.
func (s Subject) onServer(ctx context.Context, document string, parameters map[string][]string) error {
	name := s.outputs(stackgraph.Nomad, "auto_scaling_group_names")["servers"]
	groups, err := s.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{name}})
	if err != nil {
		return err
	} else if len(groups.AutoScalingGroups) == 0 || len(groups.AutoScalingGroups[0].Instances) == 0 {
		return anonymous.Errorf("no server is running")
	}
	server := groups.AutoScalingGroups[0].Instances[0].InstanceId
	sent, err := s.AWS.SSM.SendCommand(ctx, &ssm.SendCommandInput{DocumentName: &document, InstanceIds: []string{*server}, Parameters: parameters})
	if err != nil {
		return err
	}
	var run *ssm.GetCommandInvocationOutput
	s.Patience += time.Minute // so that the script's own deadline, which says more, comes first
	err = s.await(ctx, func(ctx context.Context) (_ bool, err error) {
		if run, err = s.AWS.SSM.GetCommandInvocation(ctx, &ssm.GetCommandInvocationInput{CommandId: sent.Command.CommandId, InstanceId: server}); err != nil {
			if awsclient.Code(err) == "InvocationDoesNotExist" { // yet
				err = nil
			}
			return false, err
		}
		return !slices.Contains([]types.CommandInvocationStatus{"Pending", "InProgress", "Delayed"}, run.Status), nil
	})
	if err == nil && run.Status != types.CommandInvocationStatusSuccess {
		return anonymous.Errorf("its script's status is %s: %s", run.Status, strings.TrimSpace(aws.ToString(run.StandardErrorContent)))
	}
	return err
}
