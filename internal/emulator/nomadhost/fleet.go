package nomadhost

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Fleet gives each instance of Nomad's Auto Scaling groups a machine, and plays their SSM agents.
type Fleet struct {
	Site *Site
	AWS  *awsclient.Clients
	// Log gets the errors of Run. Most are races with a deploy, gone at the next round.
	Log io.Writer

	mu      sync.Mutex
	members map[string]*member
}

type member struct {
	*Machine
	tags map[string]string
	// booted waits for the boot, and returns how it went.
	booted func() error
}

// Run follows the account until ctx ends.
func (f *Fleet) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(3 * time.Second):
		}
		if err := f.round(ctx); err != nil && ctx.Err() == nil {
			fmt.Fprintln(f.Log, time.Now().Format(time.TimeOnly), err)
		}
	}
}

func (f *Fleet) round(ctx context.Context) error {
	// Asked for first, so that every instance which preceded an association has its machine.
	associations, err := f.AWS.SSM.ListAssociations(ctx, nil)
	if err != nil {
		return err
	}
	err = f.followGroups(ctx)
	for _, association := range associations.Associations {
		if aws.ToString(association.Overview.Status) == "Pending" {
			err = errors.Join(err, f.runAssociation(ctx, association, err))
		}
	}
	return err
}

func (f *Fleet) followGroups(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	groups, err := f.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, nil)
	if err != nil {
		return err
	}
	gone := f.members
	f.members = map[string]*member{}
	for _, group := range groups.AutoScalingGroups {
		if !slices.ContainsFunc(group.Tags, func(tag astypes.TagDescription) bool {
			return strings.HasPrefix(aws.ToString(tag.Key), "drydock:nomad-")
		}) {
			continue
		}
		for _, instance := range group.Instances {
			id := aws.ToString(instance.InstanceId)
			if known := gone[id]; known != nil {
				f.members[id] = known
				delete(gone, id)
			} else if launched, launchErr := f.launch(ctx, group, id); launchErr == nil {
				f.members[id] = launched
			} else {
				err = errors.Join(err, fmt.Errorf("cannot launch %s: %w", id, launchErr))
			}
		}
	}
	for _, m := range gone {
		m.PowerOff()
	}
	return err
}

func (f *Fleet) launch(ctx context.Context, group astypes.AutoScalingGroup, id string) (*member, error) {
	launch, err := simulator.LaunchOf(ctx, f.AWS, "", group)
	if err != nil {
		return nil, err
	}
	userData, err := base64.StdEncoding.DecodeString(aws.ToString(launch.Template.UserData))
	if err != nil {
		return nil, err
	}
	out, err := f.AWS.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{id}})
	if err != nil {
		return nil, err
	}
	if len(out.Reservations) == 0 || len(out.Reservations[0].Instances) == 0 {
		return nil, errors.New("EC2 does not know it")
	}
	instance := out.Reservations[0].Instances[0]
	address, err := netip.ParseAddr(aws.ToString(instance.PrivateIpAddress))
	if err != nil {
		return nil, err
	}
	machine, err := f.Site.Launch(Instance{ID: id, PrivateIP: address, UserData: userData})
	if err != nil {
		return nil, err
	}
	m := &member{Machine: machine, tags: map[string]string{}, booted: sync.OnceValue(func() error { return machine.Boot(ctx) })}
	for _, tag := range instance.Tags {
		m.tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	go func() { _ = m.booted() }() // the association reports a failure
	return m, nil
}

// Launching returns when a new instance has booted and joined, if it is one of Nomad's.
func (f *Fleet) Launching(ctx context.Context, instance string) error {
	m, err := f.find(ctx, instance)
	if m == nil {
		return err
	}
	return m.booted()
}

// Terminating returns when an instance has left the cluster, if it is one of Nomad's.
func (f *Fleet) Terminating(ctx context.Context, instance string) error {
	m, err := f.find(ctx, instance)
	if m == nil {
		return err
	}
	return m.Retire(ctx)
}

func (f *Fleet) find(ctx context.Context, instance string) (*member, error) {
	err := f.followGroups(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.members[instance], err
}

func (f *Fleet) all() []*member {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.members))
}

// Tagged returns the machines that have a tag, with any value.
func (f *Fleet) Tagged(key string) []*Machine {
	var machines []*Machine
	for _, m := range f.all() {
		if m.tags[key] != "" {
			machines = append(machines, m.Machine)
		}
	}
	return machines
}

// AddressOf returns that of an instance's machine, or the zero one.
func (f *Fleet) AddressOf(instance string) (address netip.Addr) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if m := f.members[instance]; m != nil {
		return m.Address
	}
	return address
}
