package eks_test

import (
	"fmt"
	"testing"

	api "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

func TestNodeGroupVersions(t *testing.T) {
	client, rest := withCluster(t)
	ctx, create := t.Context(), groupInput("m7i.large")
	template := func(id, version string) *types.LaunchTemplateSpecification {
		return &types.LaunchTemplateSpecification{Id: &id, Version: &version}
	}
	update := func(in api.UpdateNodegroupVersionInput) error {
		in.ClusterName, in.NodegroupName = demo, create.NodegroupName
		return failure(client.UpdateNodegroupVersion(ctx, &in))
	}
	release := func() string {
		return *ok(client.DescribeNodegroup(ctx, &api.DescribeNodegroupInput{ClusterName: demo, NodegroupName: create.NodegroupName})).Nodegroup.ReleaseVersion
	}
	create.LaunchTemplate, rest.build = template("lt-1", "plain"), "01"
	ok(client.CreateNodegroup(ctx, create))
	first := release()
	rest.build = "02"

	says(t, update(api.UpdateNodegroupVersionInput{LaunchTemplate: create.LaunchTemplate, ReleaseVersion: &first}), "")
	equal(t, "the release that was named", release(), first)
	says(t, update(api.UpdateNodegroupVersionInput{LaunchTemplate: create.LaunchTemplate}), "")
	equal(t, "the release when none is", release(), "1.35.0-202602")
	says(t, update(api.UpdateNodegroupVersionInput{ReleaseVersion: &first}), "cannot roll back")
	says(t, update(api.UpdateNodegroupVersionInput{Version: new("1.34")}), "cannot roll back")
	says(t, update(api.UpdateNodegroupVersionInput{ReleaseVersion: new("1.36.0-202602")}), "not valid for kubernetes version 1.35")
	says(t, update(api.UpdateNodegroupVersionInput{LaunchTemplate: template("lt-1", "with an image")}), "cannot specify an image id")
	says(t, update(api.UpdateNodegroupVersionInput{LaunchTemplate: template("lt-2", "plain")}), "that the node group was created with")

	configure := func(unavailable int32) error {
		return failure(client.UpdateNodegroupConfig(ctx, &api.UpdateNodegroupConfigInput{
			ClusterName: demo, NodegroupName: create.NodegroupName, UpdateConfig: &types.NodegroupUpdateConfig{MaxUnavailable: &unavailable, UpdateStrategy: "MINIMAL"},
		}))
	}
	says(t, configure(4), "max-unavailable must be within")
	says(t, configure(3), "")
	says(t, update(api.UpdateNodegroupVersionInput{}), "")
	equal(t, "whether each replacement launched first", fmt.Sprint(rest.replacements), "[true true false]")
}
