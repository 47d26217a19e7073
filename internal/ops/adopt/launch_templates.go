package adopt

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// templateVersion returns nil if the template or that version has been deleted.
func (r *reader) templateVersion(ctx context.Context, id, version string) (*types.LaunchTemplateVersion, error) {
	out, err := r.aws.EC2.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, Versions: []string{version}})
	if strings.HasSuffix(awsclient.Code(err), "NotFound") {
		return nil, nil
	}
	if err != nil || len(out.LaunchTemplateVersions) == 0 || out.LaunchTemplateVersions[0].LaunchTemplateData == nil {
		return nil, err
	}
	return &out.LaunchTemplateVersions[0], nil
}

// launchTemplate imports a template at its latest version, which is the one that the provider compares with.
func (r *reader) launchTemplate(ctx context.Context, id, usedVersion string) ([]*entry, error) {
	if other := r.sharedWith[id]; other != "" {
		r.note("Launch template %s is used by its id, and not imported: cluster %s uses it too.", id, other)
		return nil, nil
	}
	latest, err := r.templateVersion(ctx, id, "$Latest")
	if err != nil {
		return nil, err
	}
	if latest == nil {
		r.note("Launch template %s is named by a node group, but does not exist.", id)
		return nil, nil
	}
	name, number := aws.ToString(latest.LaunchTemplateName), strconv.FormatInt(aws.ToInt64(latest.VersionNumber), 10)
	if !strings.HasPrefix(usedVersion, "$") && usedVersion != number {
		r.note("Launch template %s is described at its latest version, %s. A group stays on version %s.", name, number, usedVersion)
	}
	if r.made[id] != nil {
		return r.made[id], nil
	}
	out, err := r.aws.EC2.DescribeLaunchTemplates(ctx, &ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: []string{id}})
	if err != nil {
		return nil, err
	}
	data := latest.LaunchTemplateData
	arguments := templateData(data)
	arguments["name"], arguments["description"] = name, latest.VersionDescription
	for _, template := range out.LaunchTemplates {
		arguments["tags"] = r.ec2Tags(template.Tags)
	}
	arguments["tag_specifications"] = blocks(data.TagSpecifications, func(s types.LaunchTemplateTagSpecification) args {
		return args{"resource_type": s.ResourceType, "tags": r.ec2Tags(s.Tags)}
	})
	e := r.add(stackgraph.Nodes, "aws_launch_template", name, id, arguments)
	unwritten := map[string]bool{
		"instance_requirements": data.InstanceRequirements != nil,
		"network_interfaces":    slices.ContainsFunc(data.NetworkInterfaces, hasRareSettings),
	}
	for _, argument := range slices.Sorted(maps.Keys(unwritten)) {
		if unwritten[argument] {
			r.leave(e, argument)
		}
	}
	if aws.ToString(data.UserData) != "" {
		r.note("%s: its user data is copied, in base64. If it holds secrets, keep this file as secret.", e.address)
	}
	r.made[id] = []*entry{e}
	return r.made[id], nil
}

func (r *reader) ec2Tags(list []types.Tag) labels { return r.ownTags(awsclient.Tags(list)) }
