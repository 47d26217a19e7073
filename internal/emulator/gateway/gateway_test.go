package gateway_test

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/smithy-go"

	"github.com/drydock/drydock/internal/emulator/gateway"
	served "github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// bench is a gateway in front of a moto that has a fixed reply for some actions, and fails the others.
type bench struct {
	*awsclient.Clients
	gateway  *gateway.Gateway
	url      string
	received map[string]url.Values
}

func newBench(t *testing.T, replies map[string]string) *bench {
	b := &bench{received: map[string]url.Values{}}
	moto := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		action := r.FormValue("Action")
		b.received[action] = r.Form
		reply, known := replies[action]
		if !known {
			w.WriteHeader(http.StatusInternalServerError)
		}
		if r.FormValue("Version") != "2016-11-15" { // EC2 alone has no result element
			reply = "<" + action + "Result>" + reply + "</" + action + "Result>"
		}
		_, _ = io.WriteString(w, "<"+action+"Response>"+reply+"</"+action+"Response>")
	}))
	front := httptest.NewUnstartedServer(nil)
	b.url = "http://" + front.Listener.Addr().String()
	b.gateway = gateway.New(gateway.Options{
		Place: awsclient.Place{Account: "111122223333", Region: "us-west-2"}, URL: b.url, MotoURL: moto.URL, Models: fstest.MapFS{}, Log: io.Discard,
		APIServers: func(_ context.Context, region, cluster string) (served.APIServer, error) {
			return served.APIServer{URL: region + "/" + cluster}, nil
		},
	})
	b.Clients = awsclient.Local(b.url, "us-west-2")
	front.Config.Handler = b.gateway
	front.Start()
	t.Cleanup(moto.Close)
	t.Cleanup(front.Close)
	return b
}

// ok fails by panic, so that it can wrap a call.
func ok[T any](out T, err error) T {
	if err != nil {
		panic(err)
	}
	return out
}

func code[T any](_ T, err error) string {
	if refusal, refused := errors.AsType[smithy.APIError](err); refused {
		return refusal.ErrorCode()
	}
	return ""
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}

func TestWhatMotoCannotDoIsRefusedForGood(t *testing.T) {
	b, ctx := newBench(t, nil), t.Context()
	equal(t, "EC2's code", code(b.EC2.DescribeVpcs(ctx, nil)), "RehearsalLimitation")
	equal(t, "IAM's code", code(b.IAM.ListRoles(ctx, nil)), "RehearsalLimitation")
	equal(t, "KMS's code", code(b.KMS.ListKeys(ctx, nil)), "RehearsalLimitation")
	equal(t, "S3's code", code(b.S3.ListBuckets(ctx, nil)), "RehearsalLimitation")
}

func TestImageParameters(t *testing.T) {
	b := newBench(t, nil)
	for name, want := range map[string]string{
		"eks/optimized-ami/1.36/amazon-linux-2023/arm64/nvidia/recommended/image_id":           `"Value":"ami-`,
		"eks/optimized-ami/1.36/amazon-linux-2023/x86_64/standard/recommended/release_version": `"Value":"1.36.`,
		"bottlerocket/aws-k8s-1.36-nvidia/x86_64/latest/image_version":                         `"Value":"1.`,
		"eks/optimized-ami/1.36/amazon-linux-2023/arm64/neuron/recommended/image_id":           "ParameterNotFound",
		"canonical/ubuntu/eks/24.04/1.36/stable/current/amd64/hvm/ebs-gp3/ami-id":              `"Value":"ami-`,
		"eks/optimized-ami/1.36/amazon-linux-2/recommended/image_id":                           "ParameterNotFound",
		"bottlerocket/aws-k8s-1.36/amd64/latest/image_id":                                      "ParameterNotFound",
	} {
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"Name":"/aws/service/`+name+`"}`))
		request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=a/20260101/us-west-2/ssm/aws4_request")
		request.Header.Set("X-Amz-Target", "AmazonSSM.GetParameter")
		answer := httptest.NewRecorder()
		if b.gateway.ServeHTTP(answer, request); !strings.Contains(answer.Body.String(), want) {
			t.Errorf("%s gives %s", name, answer.Body)
		}
	}
}

func TestPlacementGroups(t *testing.T) {
	b, ctx := newBench(t, nil), t.Context()
	create := &ec2.CreatePlacementGroupInput{GroupName: new("gpu"), Strategy: "cluster", TagSpecifications: []ec2types.TagSpecification{
		{ResourceType: "placement-group", Tags: []ec2types.Tag{{Key: new("team"), Value: new("a&b")}}},
	}}
	describe := &ec2.DescribePlacementGroupsInput{GroupNames: []string{"gpu"}}
	ok(b.EC2.CreatePlacementGroup(ctx, create))
	equal(t, "a second create", code(b.EC2.CreatePlacementGroup(ctx, create)), "InvalidPlacementGroup.Duplicate")
	equal(t, "the tag", *ok(b.EC2.DescribePlacementGroups(ctx, describe)).PlacementGroups[0].Tags[0].Value, "a&b")
	ok(b.EC2.DeletePlacementGroup(ctx, &ec2.DeletePlacementGroupInput{GroupName: new("gpu")}))
	equal(t, "a later describe", code(b.EC2.DescribePlacementGroups(ctx, describe)), "InvalidPlacementGroup.Unknown")
}

func TestEndpointServicesAreFiltered(t *testing.T) {
	service := func(name, kind string) string {
		return "<item><serviceName>" + name + "</serviceName><serviceType><item><serviceType>" + kind + "</serviceType></item></serviceType></item>"
	}
	b := newBench(t, map[string]string{"DescribeVpcEndpointServices": "<serviceDetailSet>" +
		service("s3", "Interface") + service("s3", "Gateway") + service("s3", "Gateway") + service("dynamodb", "Gateway") + "</serviceDetailSet>"})
	out := ok(b.EC2.DescribeVpcEndpointServices(t.Context(), &ec2.DescribeVpcEndpointServicesInput{Filters: []ec2types.Filter{
		{Name: new("service-name"), Values: []string{"cn.s3", "s3"}},
		{Name: new("service-type"), Values: []string{"Gateway"}},
	}}))
	equal(t, "the number of services", len(out.ServiceDetails), 1)
}

func TestAResizeKeepsTheMixedPolicy(t *testing.T) {
	b, ctx := newBench(t, map[string]string{"CreateAutoScalingGroup": "", "UpdateAutoScalingGroup": ""}), t.Context()
	ok(b.AutoScaling.CreateAutoScalingGroup(ctx, &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: new("g"), MinSize: new(int32(0)), MaxSize: new(int32(0)),
		MixedInstancesPolicy: &astypes.MixedInstancesPolicy{InstancesDistribution: &astypes.InstancesDistribution{SpotMaxPrice: new("2")}},
	}))
	ok(b.AutoScaling.UpdateAutoScalingGroup(ctx, &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: new("g"), MaxSize: new(int32(2))}))
	equal(t, "the price that moto is given", b.received["UpdateAutoScalingGroup"].Get("MixedInstancesPolicy.InstancesDistribution.SpotMaxPrice"), "2")
}

func TestARefreshNeedsItsGroup(t *testing.T) {
	b := newBench(t, map[string]string{"DescribeAutoScalingGroups": ""})
	equal(t, "the code", code(b.AutoScaling.StartInstanceRefresh(t.Context(), &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: new("g")})), "ValidationError")
}

func TestAPolicyKeepsToItsPartition(t *testing.T) {
	b := newBench(t, map[string]string{"PutRolePolicy": ""})
	for partition, want := range map[string]string{"aws": "", "*": "", "aws-cn": "MalformedPolicyDocument"} {
		document := `{"Statement": {"Effect": "Allow", "Action": "s3:*", "Resource": "arn:` + partition + `:s3:::b"}}`
		equal(t, partition, code(b.IAM.PutRolePolicy(t.Context(), &iam.PutRolePolicyInput{RoleName: new("r"), PolicyName: new("p"), PolicyDocument: &document})), want)
	}
}

func TestOnlyListedNewerPoliciesAttach(t *testing.T) {
	b, ctx := newBench(t, map[string]string{"ListAttachedRolePolicies": "<AttachedPolicies/>"}), t.Context()
	attach := func(name string) string {
		return code(b.IAM.AttachRolePolicy(ctx, &iam.AttachRolePolicyInput{RoleName: new("r"), PolicyArn: new("arn:aws:iam::aws:policy/" + name)}))
	}
	equal(t, "a newer policy", attach("AmazonEBSCSIDriverPolicyV2"), "")
	equal(t, "one under a wrong path, left to moto", attach("service-role/AmazonEBSCSIDriverPolicyV2"), "RehearsalLimitation")
	equal(t, "the number attached", len(ok(b.IAM.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: new("r")})).AttachedPolicies), 1)
}

func TestTokens(t *testing.T) {
	subnet := func(zone string) string {
		return "<item><vpcId>vpc-1</vpcId><cidrBlock>10.0.0.0/24</cidrBlock><availabilityZone>" + zone + "</availabilityZone></item>"
	}
	b, ctx := newBench(t, map[string]string{
		"CreateAccessKey":               "<AccessKey><UserName>ann</UserName><AccessKeyId>ANN</AccessKeyId><SecretAccessKey>secret</SecretAccessKey></AccessKey>",
		"DescribeVpcs":                  "<vpcSet><item><cidrBlock>10.0.0.0/16</cidrBlock></item></vpcSet>",
		"GetRole":                       "",
		"DescribeSubnets":               "<subnetSet>" + subnet("a") + subnet("b") + "</subnetSet>",
		"CreateSecurityGroup":           "<groupId>sg-1</groupId>",
		"AuthorizeSecurityGroupIngress": "",
	}), t.Context()
	ok(b.IAM.CreateAccessKey(ctx, nil))
	ok(b.EKS.CreateCluster(ctx, &eks.CreateClusterInput{Name: new("demo"), RoleArn: new("r"), ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: []string{"a", "b"}}}))

	cluster, principal, err := b.gateway.Authenticate(ctx, b.token(ctx, "ANN", "secret", "demo", 0))
	equal(t, "a good token's error", err, nil)
	equal(t, "its principal", principal, "arn:aws:iam::111122223333:user/ann")
	equal(t, "its cluster", cluster, "demo")
	for want, token := range map[string]string{
		"not from":            "made-up",
		"did not issue":       b.token(ctx, "BOB", "secret", "demo", 0),
		"not signed for":      b.token(ctx, "ANN", "guess", "demo", 0),
		"cluster that exists": b.token(ctx, "ANN", "secret", "another", 0),
		"expired":             b.token(ctx, "ANN", "secret", "demo", time.Hour),
	} {
		if _, _, err := b.gateway.Authenticate(ctx, token); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v; want %q", err, want)
		}
	}
}

func (b *bench) token(ctx context.Context, id, secret, cluster string, age time.Duration) string {
	const emptyHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	request := ok(http.NewRequest(http.MethodGet, b.url+"/?Action=GetCallerIdentity&Version=2011-06-15", nil))
	request.Header.Set("x-k8s-aws-id", cluster)
	keys := aws.Credentials{AccessKeyID: id, SecretAccessKey: secret}
	signed, _, err := v4.NewSigner().PresignHTTP(ctx, keys, request, emptyHash, "sts", "us-west-2", time.Now().Add(-age))
	return "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(ok(signed, err)))
}
