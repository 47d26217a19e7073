//go:build rehearsal

package rehearsal_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/drydock/drydock/test/mistakes"
)

// models makes a call in each protocol, with a value just beyond and one just within botocore's real model.
func (s *strict) models(t *testing.T) {
	ctx, long := t.Context(), func(n int) string { return strings.Repeat("a", n) }
	answered(s.S3.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new("tried"), CreateBucketConfiguration: &s3types.CreateBucketConfiguration{LocationConstraint: "us-west-2"}}))
	for _, c := range []struct {
		code, reason, bad, good string
		call                    func(value string) error
	}{
		{"ValidationError", "less than or equal to 64", long(65), long(64), func(name string) error {
			return failure(s.IAM.CreateUser(ctx, &iam.CreateUserInput{UserName: &name}))
		}},
		{"InvalidParameterValue", "less than or equal to 255", long(256), long(255), func(description string) error {
			return failure(s.EC2.CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
				LaunchTemplateName: new("tried"), VersionDescription: &description, LaunchTemplateData: &ec2types.RequestLaunchTemplateData{InstanceType: "m99z.large"},
			}))
		}},
		{"InvalidParameterException", "regular expression", "a:b", "a/b", func(name string) error {
			return failure(s.Logs.CreateLogGroup(ctx, &cloudwatchlogs.CreateLogGroupInput{LogGroupName: &name}))
		}},
		{"InvalidArgument", "enum value set", "Paused", "Suspended", func(status string) error {
			return failure(s.S3.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{
				Bucket: new("tried"), VersioningConfiguration: &s3types.VersioningConfiguration{Status: s3types.BucketVersioningStatus(status)},
			}))
		}},
		{"ValidationException", "less than or equal to 255", long(256), long(255), func(metric string) error {
			return failure(s.CloudWatch.GetMetricStatistics(ctx, &cloudwatch.GetMetricStatisticsInput{
				Namespace: new("AWS/FSx"), MetricName: &metric, StartTime: new(time.Now().Add(-time.Hour)), EndTime: new(time.Now()), Period: new(int32(60)),
			}))
		}},
	} {
		refusedWith(t, c.call(c.bad), c.code, c.reason)
		must(t, c.call(c.good))
	}
	contains(t, s.unjudged(), "m99z.large is not among its known values")

	label := func(key string) error {
		return s.deploy(t, "nodes", func(o *mistakes.Output) { o.Set(managedGroup, "labels", `{"`+key+`": "a"}`) })
	}
	failsWith(t, label("example/"+long(56)), "labels.addOrUpdateLabels.key", "less than or equal to 63")
	must(t, label("example/"+long(55)))
	failsWith(t, s.deploy(t, "nodes", func(o *mistakes.Output) { o.Set(managedGroup, "update_config.max_unavailable", "2") }), "max-unavailable must be within")
	must(t, s.deploy(t, "nodes", nil))
}

func (s *strict) endpoints(t *testing.T) {
	const logs = "com.amazonaws.us-west-2.logs"
	create := func(service, zone string) error {
		subnets := answered(s.EC2.DescribeSubnets(t.Context(), &ec2.DescribeSubnetsInput{
			SubnetIds: s.cluster.ResourcesVpcConfig.SubnetIds, Filters: []ec2types.Filter{{Name: new("availability-zone"), Values: []string{zone}}},
		})).Subnets
		return failure(s.EC2.CreateVpcEndpoint(t.Context(), &ec2.CreateVpcEndpointInput{
			VpcId: s.cluster.ResourcesVpcConfig.VpcId, ServiceName: &service, VpcEndpointType: "Interface", SubnetIds: []string{*subnets[0].SubnetId},
		}))
	}
	s.Stage.Gateway.WithdrawEndpointService(logs, "us-west-2b")
	refusedWith(t, create("com.amazonaws.us-west-2.log", "us-west-2a"), "InvalidServiceName")
	refusedWith(t, create(logs, "us-west-2b"), "InvalidParameter", "does not support the availability zone")
	must(t, create(logs, "us-west-2a"))
	zones := answered(s.EC2.DescribeVpcEndpointServices(t.Context(), &ec2.DescribeVpcEndpointServicesInput{ServiceNames: []string{logs}})).ServiceDetails[0].AvailabilityZones
	if !slices.Contains(zones, "us-west-2a") || slices.Contains(zones, "us-west-2b") {
		t.Errorf("the service is said to be in %v", zones)
	}
}

// install creates an add-on, and returns EKS's refusal or the issue with which it fails. It leaves only one that works.
func (s *strict) install(t *testing.T, in eks.CreateAddonInput) error {
	in.ClusterName = s.cluster.Name
	if _, err := s.EKS.CreateAddon(t.Context(), &in); err != nil {
		return err
	}
	addon := answered(s.EKS.DescribeAddon(t.Context(), &eks.DescribeAddonInput{ClusterName: in.ClusterName, AddonName: in.AddonName})).Addon
	if addon.Status == ekstypes.AddonStatusActive {
		return nil
	}
	answered(s.EKS.DeleteAddon(t.Context(), &eks.DeleteAddonInput{ClusterName: in.ClusterName, AddonName: in.AddonName}))
	return fmt.Errorf("%s: %s", addon.Health.Issues[0].Code, *addon.Health.Issues[0].Message)
}

func (s *strict) addons(t *testing.T) {
	set := func(stack, addon, key, value string) error {
		return s.deploy(t, stack, func(o *mistakes.Output) { o.Set(stack+"/aws_eks_addon.*"+addon+"*", key, strconv.Quote(value)) })
	}
	failsWith(t, set("cluster", "vpc-cni", "configuration_values", `{"enableNetworkPolicy": true}`), "$.enableNetworkPolicy: boolean found, string expected")
	must(t, set("cluster", "vpc-cni", "configuration_values", `{"enableNetworkPolicy": "true"}`))
	failsWith(t, set("cluster", "kube-proxy", "addon_version", "v1.28.2-eksbuild.2"), "not offered for Kubernetes 1.35")
	update := func(version string) error {
		return failure(s.EKS.UpdateAddon(t.Context(), &eks.UpdateAddonInput{ClusterName: s.cluster.Name, AddonName: new("vpc-cni"), AddonVersion: &version}))
	}
	failsWith(t, update("v1.20.4-eksbuild.2"), "1 minor version at a time")
	must(t, update("v1.21.1-eksbuild.1"))

	adot := eks.CreateAddonInput{AddonName: new("adot")}
	failsWith(t, s.install(t, adot), "K8sResourceNotFound", "cert-manager is not installed")
	must(t, s.install(t, eks.CreateAddonInput{AddonName: new("cert-manager")}))
	must(t, s.install(t, adot))

	// The nodes of the group "own" are for system pods, which CloudWatch's operator alone does not count itself among.
	const onOwn = `"nodeSelector": {"pool": "system"}`
	must(t, s.install(t, eks.CreateAddonInput{AddonName: new("metrics-server"), ConfigurationValues: new(`{` + onOwn + `}`)}))
	cloudWatch := func(more string) error {
		return s.install(t, eks.CreateAddonInput{AddonName: new("amazon-cloudwatch-observability"), ConfigurationValues: new(`{"manager": {` + onOwn + more + `}}`)})
	}
	failsWith(t, cloudWatch(""), "nowhere to run", "untolerated taint")
	must(t, cloudWatch(`, "tolerations": [{"key": "CriticalAddonsOnly", "operator": "Exists"}]`))
}
