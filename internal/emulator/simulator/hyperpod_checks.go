package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
)

// CheckHyperPod says why SageMaker would not bring a cluster into service.
func (s *Simulator) CheckHyperPod(ctx context.Context, wanted sagemaker.Cluster) error {
	if !strings.HasSuffix(wanted.Orchestrator.Eks.ClusterArn, ":cluster/"+s.Cluster) {
		return nil
	}
	cluster, err := s.cluster(ctx)
	if err != nil {
		return err
	}
	if cluster.AccessConfig.AuthenticationMode == ekstypes.AuthenticationModeConfigMap {
		return errors.New("the EKS cluster's authentication mode must be API or API_AND_CONFIG_MAP")
	}
	vpc, err := reach.Read(ctx, s.AWS.EC2, aws.ToString(cluster.ResourcesVpcConfig.VpcId))
	if err != nil {
		return err
	}
	problems := []error{s.checkDependencies(ctx)}
	for _, group := range wanted.InstanceGroups {
		place := cmp.Or(group.OverrideVpcConfig, &wanted.VpcConfig)
		err := errors.Join(
			checkHyperPodPlace(vpc, cluster, group.InstanceType, inEach(place.Subnets, reach.Host{Groups: place.SecurityGroupIDs})),
			s.checkExecutionRole(ctx, cluster, group.ExecutionRole, group.LifeCycleConfig),
			s.checkScript(ctx, group.LifeCycleConfig),
		)
		if group.CapacityRequirements.Spot != nil && wanted.NodeProvisioningMode != "Continuous" {
			err = errors.Join(err, errors.New("it is Spot, which needs the NodeProvisioningMode Continuous"))
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("instance group %s: %w", group.InstanceGroupName, err))
		}
	}
	return errors.Join(problems...)
}

// checkDependencies looks for the chart's namespace or its release. Which of its objects SageMaker looks for is not documented.
func (s *Simulator) checkDependencies(ctx context.Context) error {
	if _, err := s.Kubernetes.CoreV1().Namespaces().Get(ctx, "aws-hyperpod", metav1.GetOptions{}); err == nil {
		return nil
	}
	if installed, err := s.hasRelease(ctx, "dependencies"); installed || err != nil {
		return err
	}
	return errors.New("the EKS cluster is missing one or more required dependencies: HyperPod's chart must be installed first")
}

func checkHyperPodPlace(vpc *reach.VPC, cluster *ekstypes.Cluster, instanceType string, hosts []reach.Host) error {
	if !strings.HasPrefix(instanceType, "ml.") {
		return fmt.Errorf("%s is not a SageMaker instance type, whose names begin with ml", instanceType)
	}
	if len(hosts) == 0 {
		return errors.New("it has no subnet")
	}
	for _, host := range hosts {
		if vpc.Public(host.Subnet) {
			return fmt.Errorf("%s is public, and HyperPod takes only private subnets", host.Subnet)
		}
	}
	err := checkNetwork(vpc, cluster, hosts, registryAndEC2)
	if facts, _ := instances.Lookup(strings.TrimPrefix(instanceType, "ml.")); facts.EFAInterfaces > 0 {
		err = errors.Join(err, checkEFA(vpc, hosts[:1], nil)) // HyperPod picks one subnet
	}
	return err
}

func (s *Simulator) checkExecutionRole(ctx context.Context, cluster *ekstypes.Cluster, arn string, script sagemaker.LifeCycleConfig) error {
	role, err := s.role(ctx, arn)
	if err != nil {
		return err
	}
	bucket, key, inS3 := script.Object()
	if !inS3 {
		bucket, key = rights.Unknown, rights.Unknown
	}
	sageMaker := rights.Principal{Service: "sagemaker", Context: rights.Context{
		"aws:SourceAccount": {s.Place.Account}, "aws:SourceArn": {s.Place.ARN("sagemaker", "cluster/"+rights.Unknown)},
	}}
	return errors.Join(
		role.CheckTrust(sageMaker, "sts:AssumeRole"),
		role.Check("to retrieve subnets and pull images", append(unscoped("ec2:DescribeSubnets", "ec2:DescribeVpcs"), pullsCNI(s.Place)...)...),
		role.Check("to read the lifecycle script", readsScript(s.Place, bucket, key)),
		s.checkCNI(ctx, cluster, role),
	)
}

func (s *Simulator) checkScript(ctx context.Context, config sagemaker.LifeCycleConfig) error {
	bucket, key, inS3 := config.Object()
	if !inS3 {
		return nil // there is none, or it is at an address that cannot be asked
	}
	if _, err := s.AWS.S3.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &bucket, Key: &key}); err != nil {
		return fmt.Errorf("the lifecycle script s3://%s/%s does not exist", bucket, key)
	}
	return nil
}
