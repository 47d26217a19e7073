package simulator

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// reservation returns the id of the capacity reservation that instances are launched into, or "".
func (l Launch) reservation() string {
	if wanted := l.Template.CapacityReservationSpecification; wanted != nil && wanted.CapacityReservationTarget != nil {
		return aws.ToString(wanted.CapacityReservationTarget.CapacityReservationId)
	}
	return ""
}

// CheckReservation says why a group's capacity reservation has no room for one more instance.
func (s *Simulator) CheckReservation(ctx context.Context, name string) error {
	groups, err := s.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, nil)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.machines[name]
	if own == nil || own.reservation == "" {
		return nil
	}
	size, known := s.Gateway.Reserved(own.reservation)
	if !known {
		s.Gateway.Unjudged.Add(unjudged.Capacity, "whether the capacity reservation %s has room for a replacement", own.reservation)
		return nil
	}
	used := 0
	for _, group := range groups.AutoScalingGroups {
		if m := s.machines[aws.ToString(group.AutoScalingGroupName)]; m != nil && m.reservation == own.reservation {
			used += len(group.Instances)
		}
	}
	if used >= size {
		return fmt.Errorf("ReservationCapacityExceeded: the capacity reservation %s is full, with %d instances, and the new one is launched before an old one goes", own.reservation, used)
	}
	return nil
}
