package simulator

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	storage "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/customkinds"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
)

// Enable installs what Auto Mode, or a capability given by its type, brings to a cluster.
func (s *Simulator) Enable(ctx context.Context, cluster, part string) error {
	if cluster != s.Cluster {
		return nil
	}
	var errs []error
	note := func(err error) {
		if !apierrors.IsAlreadyExists(err) {
			errs = append(errs, err)
		}
	}
	for _, kind := range customkinds.Of(part) {
		note(s.Kubernetes.Discovery().RESTClient().Post().AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions").
			SetHeader("Content-Type", "application/yaml").Body([]byte(kind.Definition())).Do(ctx).Error())
	}
	if part == customkinds.AutoMode {
		_, err := s.Kubernetes.StorageV1().CSIDrivers().Create(ctx, &storage.CSIDriver{ObjectMeta: metav1.ObjectMeta{Name: "ebs.csi.eks.amazonaws.com"}}, metav1.CreateOptions{})
		note(err)
	}
	return errors.Join(errs...)
}

func autoMode(cluster *ekstypes.Cluster) bool {
	return cluster.ComputeConfig != nil && aws.ToBool(cluster.ComputeConfig.Enabled)
}

// CheckAutoMode is checkAutoMode for the cluster as it is now.
func (s *Simulator) CheckAutoMode(ctx context.Context) error {
	cluster, err := s.cluster(ctx)
	if err != nil {
		return err
	}
	vpc, err := reach.Read(ctx, s.AWS.EC2, aws.ToString(cluster.ResourcesVpcConfig.VpcId))
	if err != nil {
		return err
	}
	return s.checkAutoMode(ctx, cluster, vpc)
}

// checkAutoMode says why Auto Mode could not launch nodes, or those of its built-in pools would not join.
func (s *Simulator) checkAutoMode(ctx context.Context, cluster *ekstypes.Cluster, vpc *reach.VPC) error {
	if !autoMode(cluster) {
		return nil
	}
	own, err := s.role(ctx, aws.ToString(cluster.RoleArn))
	if err == nil {
		err = own.CheckTrust(rights.Principal{Service: "eks"}, "sts:AssumeRole", "sts:TagSession")
	}
	if err == nil {
		err = own.Check("to launch nodes", launchesForAutoMode(s.Place, s.Cluster))
	}
	if len(cluster.ComputeConfig.NodePools) > 0 && err == nil {
		err = s.checkBuiltInPools(ctx, cluster, vpc)
	}
	if err != nil {
		return fmt.Errorf("the cluster's Auto Mode would bring up no node: %w", err)
	}
	return nil
}

func (s *Simulator) checkBuiltInPools(ctx context.Context, cluster *ekstypes.Cluster, vpc *reach.VPC) error {
	role, err := s.role(ctx, aws.ToString(cluster.ComputeConfig.NodeRoleArn))
	if err != nil {
		return err
	}
	return errors.Join(
		role.CheckTrust(rights.Principal{Service: "ec2"}, "sts:AssumeRole"),
		role.Check("to pull images", pullsCNI(s.Place)...),
		checkNetwork(vpc, cluster, inClusterGroup(cluster, cluster.ResourcesVpcConfig.SubnetIds), registry),
	)
}
