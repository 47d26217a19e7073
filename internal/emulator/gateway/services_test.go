package gateway_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// ask makes a call in the JSON protocol, for a service that has no client here.
func (b *bench) ask(service, action, body string) string {
	request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=a/20260101/us-west-2/"+service+"/aws4_request")
	request.Header.Set("X-Amz-Target", "Service."+action)
	answer := httptest.NewRecorder()
	b.gateway.ServeHTTP(answer, request)
	return answer.Body.String()
}

func TestEachRegionHasItsOwnRecords(t *testing.T) {
	b, ctx := newBench(t, nil), t.Context()
	other := awsclient.Local(b.url, "eu-west-1")
	made := ok(other.EC2.CreatePlacementGroup(ctx, &ec2.CreatePlacementGroupInput{GroupName: new("gpu")}))
	equal(t, "the ARN", *made.PlacementGroup.GroupArn, "arn:aws:ec2:eu-west-1:111122223333:placement-group/gpu")
	equal(t, "the number at home", len(ok(b.EC2.DescribePlacementGroups(ctx, nil)).PlacementGroups), 0)
	code(other.IAM.ListRoles(ctx, nil)) // which is signed for us-east-1
	if got := b.gateway.Regions(); !slices.Equal(got, []string{"eu-west-1", "us-west-2"}) {
		t.Errorf("the regions are %v", got)
	}
}

func TestECR(t *testing.T) {
	b := newBench(t, nil)
	const hub = `{"ecrRepositoryPrefix": "hub", "upstreamRegistryUrl": "hub.invalid", "credentialArn": "arn:aws:secretsmanager:us-west-2:1:secret:`
	for _, step := range [][4]string{
		{"ecr-public", "GetAuthorizationToken", "{}", `"authorizationToken":"QVdTO`},
		{"ecr", "CreatePullThroughCacheRule", hub + `login"}`, "must begin with ecr-pullthroughcache/"},
		{"ecr", "CreatePullThroughCacheRule", hub + `ecr-pullthroughcache/login"}`, `"registryId":"111122223333"`},
		{"ecr", "CreatePullThroughCacheRule", hub + `ecr-pullthroughcache/login"}`, "AlreadyExists"},
		{"ecr", "DescribePullThroughCacheRules", "{}", "hub.invalid"},
		{"ecr", "DeletePullThroughCacheRule", `{"ecrRepositoryPrefix": "hub"}`, "hub.invalid"},
		{"ecr", "DescribePullThroughCacheRules", `{"ecrRepositoryPrefixes": ["hub"]}`, "NotFound"},
	} {
		if got := b.ask(step[0], step[1], step[2]); !strings.Contains(got, step[3]) {
			t.Errorf("%s of %s gives %s", step[1], step[2], got)
		}
	}
}

func TestANodeImageIsFoundByItsName(t *testing.T) {
	b := newBench(t, map[string]string{"DescribeImages": ""})
	for pattern, want := range map[string]int{
		"amazon-eks-node-al2023-arm64-standard-1.33-v*": 1, "amazon-eks-arm64-node-1.32-v*": 1, "bottlerocket-aws-k8s-1.33-aarch64-*": 1,
		"amazon-eks-arm64-node-1.33-v*": 0, // Amazon Linux 2 ended before
	} {
		found := ok(b.EC2.DescribeImages(t.Context(), &ec2.DescribeImagesInput{Filters: awsclient.Filter("name", pattern)})).Images
		equal(t, "the number for "+pattern, len(found), want)
		for _, one := range found {
			image, _ := b.gateway.Image(*one.ImageId)
			equal(t, "the architecture for "+pattern, image.Architecture, "arm64")
		}
	}
}

func TestAnotherOwnersImageIsMadeUpAndCounted(t *testing.T) {
	b := newBench(t, map[string]string{"DescribeImages": ""})
	for owner, want := range map[string]int{"self": 0, "099720109477": 1} {
		in := &ec2.DescribeImagesInput{Owners: []string{owner}, Filters: awsclient.Filter("name", "ubuntu/*")}
		equal(t, "the number of "+owner, len(ok(b.EC2.DescribeImages(t.Context(), in)).Images), want)
	}
	equal(t, "its being counted", b.counted("image ubuntu/*"), true)
}

func (b *bench) counted(text string) bool {
	return slices.ContainsFunc(b.gateway.Unjudged.Entries(), func(entry unjudged.Entry) bool { return strings.Contains(entry.What, text) })
}

func TestASubnetMayBeInALocalZone(t *testing.T) {
	const subnet = "<subnetId>a</subnetId><availabilityZone>us-west-2a</availabilityZone>"
	b := newBench(t, map[string]string{
		"CreateSubnet": "<subnet>" + subnet + "</subnet>", "DescribeSubnets": "<subnetSet><item>" + subnet + "</item></subnetSet>",
	})
	ok(b.EC2.CreateSubnet(t.Context(), &ec2.CreateSubnetInput{VpcId: new("v"), AvailabilityZone: new("us-west-2-lax-1b")}))
	equal(t, "the zone that moto is told", b.received["CreateSubnet"].Get("AvailabilityZone"), "us-west-2a")
	equal(t, "the zone", *ok(b.EC2.DescribeSubnets(t.Context(), nil)).Subnets[0].AvailabilityZone, "us-west-2-lax-1b")
}

func TestANewSubnetShowsItsHostNameOptions(t *testing.T) {
	b := newBench(t, map[string]string{"DescribeSubnets": "<subnetSet><item><subnetId>a</subnetId></item></subnetSet>"})
	options := ok(b.EC2.DescribeSubnets(t.Context(), nil)).Subnets[0].PrivateDnsNameOptionsOnLaunch
	if options == nil {
		t.Fatal("the subnet has no host name options")
	}
	equal(t, "the type of host name", options.HostnameType, "ip-name")
}

func TestASubnetKeepsItsIPv6Settings(t *testing.T) {
	subnet := func(id string) string {
		return "<item><subnetId>" + id + "</subnetId><ipv6CidrBlockAssociationSet><item><associationId>of-" + id + "</associationId></item></ipv6CidrBlockAssociationSet></item>"
	}
	b, ctx := newBench(t, map[string]string{"ModifySubnetAttribute": "", "DescribeSubnets": "<subnetSet>" + subnet("a") + subnet("b") + "</subnetSet>"}), t.Context()
	ok(b.EC2.ModifySubnetAttribute(ctx, &ec2.ModifySubnetAttributeInput{SubnetId: new("b"), PrivateDnsHostnameTypeOnLaunch: "resource-name"}))
	filters := append(awsclient.Filter("ipv6-cidr-block-association.association-id", "of-b"), awsclient.Filter("vpc-id", "v")...)
	found := ok(b.EC2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: filters})).Subnets
	equal(t, "the number found", len(found), 1)
	equal(t, "the type of host name", found[0].PrivateDnsNameOptionsOnLaunch.HostnameType, "resource-name")
	equal(t, "the filter left to moto", b.received["DescribeSubnets"].Get("Filter.1.Name"), "vpc-id")
}

func TestAnOrdinaryStackIsMotosAndIsCounted(t *testing.T) {
	b, ctx := newBench(t, map[string]string{
		"CreateStack": "<StackId>id</StackId>", "DescribeStacks": "<Stacks><member><StackName>plain</StackName></member></Stacks>",
	}), t.Context()
	equal(t, "a look before it is made", code(b.CloudFormation.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: new("plain")})), "ValidationError")
	ok(b.CloudFormation.CreateStack(ctx, &cloudformation.CreateStackInput{StackName: new("plain"), TemplateBody: new(`{"Resources": {}}`)}))
	for _, name := range []*string{new("plain"), new("id"), nil} {
		equal(t, "the number found", len(ok(b.CloudFormation.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: name})).Stacks), 1)
	}
	equal(t, "its being counted", b.counted("stack plain"), true)
}
