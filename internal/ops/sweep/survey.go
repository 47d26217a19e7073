package sweep

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// survey is what one VPC holds at one time, whoever owns it.
type survey struct {
	balancers, targetGroups []balancing
	interfaces              []types.NetworkInterface
	groups                  []types.SecurityGroup
	// stopping holds the ids of the instances that are shutting down.
	stopping map[string]bool
	// launched is what Karpenter has made for the cluster.
	launched []thing
}

// pageSize is given because EC2 otherwise answers in one page, and throttles or times out such calls in a large account.
const pageSize = 500

// includeHidden asks also for what a service manages, which an account can hide from listings.
var includeHidden = new(true)

func (s *Sweeper) survey(ctx context.Context) (found survey, err error) {
	inVpc := awsclient.Filter("vpc-id", s.VpcID)
	if found.balancers, err = s.balancers(ctx); err != nil {
		return found, fmt.Errorf("cannot list load balancers: %w", err)
	}
	if found.targetGroups, err = s.targetGroups(ctx); err != nil {
		return found, fmt.Errorf("cannot list target groups: %w", err)
	}
	// Before the interfaces: an instance that ends between the two calls must not look like a running one.
	reservations, err := awsclient.All(ctx, ec2.NewDescribeInstancesPaginator(s.AWS.EC2, &ec2.DescribeInstancesInput{
		Filters: append(awsclient.Filter("instance-state-name", "shutting-down"), inVpc...), MaxResults: aws.Int32(pageSize), IncludeManagedResources: includeHidden,
	}), func(page *ec2.DescribeInstancesOutput) []types.Reservation { return page.Reservations })
	if err != nil {
		return found, fmt.Errorf("cannot list instances: %w", err)
	}
	found.stopping = map[string]bool{}
	for _, reservation := range reservations {
		for _, instance := range reservation.Instances {
			found.stopping[aws.ToString(instance.InstanceId)] = true
		}
	}
	if err := s.surveyKarpenter(ctx, &found); err != nil {
		return found, err
	}
	found.interfaces, err = awsclient.All(ctx, ec2.NewDescribeNetworkInterfacesPaginator(s.AWS.EC2, &ec2.DescribeNetworkInterfacesInput{
		Filters: inVpc, MaxResults: aws.Int32(pageSize), IncludeManagedResources: includeHidden,
	}),
		func(page *ec2.DescribeNetworkInterfacesOutput) []types.NetworkInterface {
			return page.NetworkInterfaces
		})
	if err != nil {
		return found, fmt.Errorf("cannot list network interfaces: %w", err)
	}
	found.groups, err = awsclient.All(ctx, ec2.NewDescribeSecurityGroupsPaginator(s.AWS.EC2, &ec2.DescribeSecurityGroupsInput{Filters: inVpc, MaxResults: aws.Int32(pageSize)}),
		func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups })
	if err != nil {
		return found, fmt.Errorf("cannot list security groups: %w", err)
	}
	return found, nil
}
