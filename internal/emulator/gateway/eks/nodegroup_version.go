package eks

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/mod/semver"
)

func (s *Service) updateNodeGroupVersion(c *cluster, r *http.Request, change nodeGroupSpec) (*update, error) {
	group, err := c.nodeGroup(r)
	if err != nil {
		return nil, err
	}
	next := group.nodeGroupSpec
	template, err := s.nextTemplate(r.Context(), &next, change.LaunchTemplate)
	if err != nil {
		return nil, err
	}
	next.Version = cmp.Or(change.Version, c.Version)
	switch custom := group.AMIType == customAMI; {
	case custom && change.Version+change.ReleaseVersion != "":
		return nil, invalidParameter("You cannot specify a version or release version when using a custom AMI")
	case custom:
		next.ReleaseVersion = cmp.Or(template.ImageID, next.ReleaseVersion)
	case template.ImageID != "":
		return nil, invalidParameter("You cannot specify an image id within the launch template, since your nodegroup is configured to use an EKS optimized AMI.")
	default:
		next.ReleaseVersion = cmp.Or(change.ReleaseVersion, s.account.NewestRelease(next.AMIType, next.Version))
	}
	if err := cmp.Or(next.check(c, template), group.checkNoRollback(next)); err != nil {
		return nil, err
	}
	if change.LaunchTemplate != nil {
		if err := s.account.SetSecurityGroups(r.Context(), group.autoScalingGroup(), c.securityGroupsOf(template)); err != nil {
			return nil, err
		}
	}
	group.nodeGroupSpec = next
	u, launchFirst := c.recordUpdate("VersionUpdate"), group.UpdateConfig.Strategy != "MINIMAL"
	s.then(func(ctx context.Context, plane DataPlane) error {
		err := plane.Launch(ctx, group.autoScalingGroup())
		if err == nil {
			err = s.account.ReplaceInstances(ctx, group.autoScalingGroup(), launchFirst)
		}
		if err != nil {
			return fmt.Errorf("couldn't proceed with upgrade process as new nodes are not joining node group %s: %w", next.Name, err)
		}
		return nil
	}, u.failAs(nodeFailure))
	return u, nil
}

// nextTemplate moves a group to another version of its template, if one is named.
func (s *Service) nextTemplate(ctx context.Context, group *nodeGroupSpec, ref *LaunchTemplate) (Template, error) {
	if ref == nil {
		return Template{}, nil
	}
	template, err := s.account.Template(ctx, *ref)
	if err != nil {
		return template, err
	}
	if group.LaunchTemplate == nil || group.LaunchTemplate.ID != template.ID {
		return template, invalidParameter("The launch template must be the one that the node group was created with")
	}
	group.LaunchTemplate = &template.LaunchTemplate
	return template, nil
}

func (spec *nodeGroupSpec) checkNoRollback(next nodeGroupSpec) error {
	older := spec.AMIType != customAMI && next.Version == spec.Version && semver.Compare("v"+next.ReleaseVersion, "v"+spec.ReleaseVersion) < 0
	if older || minor(next.Version) < minor(spec.Version) {
		return invalidParameter("You cannot roll back a node group to an earlier Kubernetes version or AMI version: it has %s, and %s is asked for", spec.ReleaseVersion, next.ReleaseVersion)
	}
	return nil
}

// checkRelease goes by the name of Amazon Linux's releases, which begins with their Kubernetes version.
func (spec *nodeGroupSpec) checkRelease() error {
	if strings.HasPrefix(spec.AMIType, "AL2") && !strings.HasPrefix(spec.ReleaseVersion, spec.Version+".") {
		return invalidParameter("Requested release version %s is not valid for kubernetes version %s.", spec.ReleaseVersion, spec.Version)
	}
	return nil
}
