package sweep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Interfaces deletes the VPC CNI's detached network interfaces in one security group. It needs no deleted cluster.
func Interfaces(ctx context.Context, clients *awsclient.Clients, groupID string, out io.Writer) error {
	found, err := awsclient.All(ctx, ec2.NewDescribeNetworkInterfacesPaginator(clients.EC2, &ec2.DescribeNetworkInterfacesInput{
		Filters: awsclient.Filter("group-id", groupID), MaxResults: aws.Int32(pageSize),
	}), func(page *ec2.DescribeNetworkInterfacesOutput) []types.NetworkInterface {
		return page.NetworkInterfaces
	})
	if err != nil {
		return fmt.Errorf("cannot list the network interfaces of %s: %w", groupID, err)
	}
	var failures []error
	for _, eni := range found {
		inGroup := slices.ContainsFunc(eni.Groups, func(g types.GroupIdentifier) bool { return aws.ToString(g.GroupId) == groupID })
		if !inGroup || eni.Status != types.NetworkInterfaceStatusAvailable || !strings.HasPrefix(aws.ToString(eni.Description), "aws-K8S-") {
			continue
		}
		id := aws.ToString(eni.NetworkInterfaceId)
		_, err := clients.EC2.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &id})
		if err != nil && !isGone(err) {
			failures = append(failures, fmt.Errorf("cannot delete network interface %s: %w", id, err))
			continue
		}
		fmt.Fprintln(out, "Deleted network interface", id)
	}
	return errors.Join(failures...)
}
