package eks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

type nodeGroupSpec struct {
	tagged
	Name           string            `json:"nodegroupName"`
	NodeRole       string            `json:"nodeRole"`
	Subnets        []string          `json:"subnets"`
	Scaling        Scaling           `json:"scalingConfig"`
	InstanceTypes  []string          `json:"instanceTypes,omitempty"`
	AMIType        string            `json:"amiType"`
	CapacityType   string            `json:"capacityType"`
	DiskSize       int               `json:"diskSize,omitempty"`
	Version        string            `json:"version"`
	ReleaseVersion string            `json:"releaseVersion"`
	LaunchTemplate *LaunchTemplate   `json:"launchTemplate,omitempty"`
	Labels         map[string]string `json:"labels,omitempty"`
	Taints         []taint           `json:"taints,omitempty"`
	UpdateConfig   *updateConfig     `json:"updateConfig,omitempty"`
	RepairConfig   json.RawMessage   `json:"nodeRepairConfig,omitempty"`
	RemoteAccess   json.RawMessage   `json:"remoteAccess,omitempty"`
}

// Scaling is the size of a node group.
type Scaling struct {
	Min     *int32 `json:"minSize"`
	Max     *int32 `json:"maxSize"`
	Desired *int32 `json:"desiredSize"`
}

type updateConfig struct {
	MaxUnavailable           int32  `json:"maxUnavailable,omitempty"`
	MaxUnavailablePercentage int32  `json:"maxUnavailablePercentage,omitempty"`
	Strategy                 string `json:"updateStrategy,omitempty"`
}

// LaunchTemplate names one version of a launch template.
type LaunchTemplate struct {
	ID      string `json:"id,omitempty"`
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
}

type taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

type named struct {
	Name string `json:"name"`
}

type nodeGroup struct {
	nodeGroupSpec
	ARN         string `json:"nodegroupArn"`
	ClusterName string `json:"clusterName"`
	Status      string `json:"status"`
	CreatedAt   int64  `json:"createdAt"`
	Health      health `json:"health"`
	Resources   struct {
		AutoScalingGroups [1]named `json:"autoScalingGroups"`
	} `json:"resources"`
}

func (g *nodeGroup) autoScalingGroup() string { return g.Resources.AutoScalingGroups[0].Name }

func (c *cluster) nodeGroup(r *http.Request) (*nodeGroup, error) {
	return find(c.nodeGroups, "node group", r.PathValue("group"))
}

func (s *Service) routeNodeGroups() {
	routeIn(s, "POST", "/node-groups", "nodegroup", s.createNodeGroup)
	routeIn(s, "GET", "/node-groups", "nodegroups", func(c *cluster, _ *http.Request, _ none) ([]string, error) {
		return names(c.nodeGroups), nil
	})
	routeIn(s, "GET", "/node-groups/{group}", "nodegroup", func(c *cluster, r *http.Request, _ none) (*nodeGroup, error) {
		return c.nodeGroup(r)
	})
	routeIn(s, "POST", "/node-groups/{group}/update-config", "update", s.updateNodeGroupConfig)
	routeIn(s, "POST", "/node-groups/{group}/update-version", "update", s.updateNodeGroupVersion)
	routeIn(s, "DELETE", "/node-groups/{group}", "nodegroup", s.deleteNodeGroup)
}

func (s *Service) createNodeGroup(c *cluster, r *http.Request, spec nodeGroupSpec) (*nodeGroup, error) {
	if _, exists := c.nodeGroups[spec.Name]; exists {
		return nil, inUse("NodeGroup already exists with name %s and cluster name %s", spec.Name, c.Name)
	}
	if err := s.account.CheckRole(r.Context(), spec.NodeRole); err != nil {
		return nil, err
	}
	var template Template
	if spec.LaunchTemplate != nil {
		var err error
		if template, err = s.account.Template(r.Context(), *spec.LaunchTemplate); err != nil {
			return nil, err
		}
		spec.LaunchTemplate = &template.LaunchTemplate
	}
	if err := spec.fillDefaults(c, template); err != nil {
		return nil, err
	}
	spec.ReleaseVersion = cmp.Or(spec.ReleaseVersion, s.account.NewestRelease(spec.AMIType, spec.Version))
	if err := cmp.Or(spec.check(c, template), spec.UpdateConfig.check(spec.Scaling)); err != nil {
		return nil, err
	}
	id := newID()
	group := &nodeGroup{
		nodeGroupSpec: spec,
		ARN:           s.place.ARN("eks", "nodegroup/"+c.Name+"/"+spec.Name+"/"+id),
		ClusterName:   c.Name,
		Status:        statusActive,
		CreatedAt:     now(),
	}
	group.Resources.AutoScalingGroups[0].Name = "eks-" + spec.Name + "-" + id
	err := s.account.CreateGroup(r.Context(), Group{
		Name:           group.autoScalingGroup(),
		Subnets:        spec.Subnets,
		InstanceType:   cmp.Or(append([]string{template.InstanceType}, spec.InstanceTypes...)...),
		Scaling:        spec.Scaling,
		SecurityGroups: c.securityGroupsOf(template),
		Tags: map[string]string{
			"eks:cluster-name":                    c.Name,
			"eks:nodegroup-name":                  spec.Name,
			"kubernetes.io/cluster/" + c.Name:     "owned",
			"k8s.io/cluster-autoscaler/enabled":   "true",
			"k8s.io/cluster-autoscaler/" + c.Name: "owned",
		},
	})
	if err != nil {
		return nil, err
	}
	c.nodeGroups[spec.Name] = group
	s.admitNodes(c, spec.NodeRole, spec.AMIType)
	s.launch(group, func(err error) { group.Status, group.Health = "CREATE_FAILED", unhealthy(nodeFailure, err) })
	return group, nil
}

// securityGroupsOf gives nodes the cluster's own group only if their template names none.
func (c *cluster) securityGroupsOf(template Template) []string {
	if len(template.SecurityGroups) == 0 {
		return []string{c.VPC.ClusterSecurityGroupID}
	}
	return template.SecurityGroups
}

const nodeFailure = "NodeCreationFailure"

func (s *Service) launch(group *nodeGroup, failed func(error)) {
	s.then(func(ctx context.Context, plane DataPlane) error {
		if err := plane.Launch(ctx, group.autoScalingGroup()); err != nil {
			return fmt.Errorf("instances failed to join the kubernetes cluster: %w", err)
		}
		return nil
	}, failed)
}

const customAMI = "CUSTOM"

func (spec *nodeGroupSpec) fillDefaults(c *cluster, template Template) error {
	if template.InstanceType != "" && len(spec.InstanceTypes) > 0 {
		return invalidRequest("Cannot specify instance types in launch template and API request")
	}
	if template.InstanceType == "" && len(spec.InstanceTypes) == 0 {
		spec.InstanceTypes = []string{"t3.medium"}
	}
	if template.ImageID != "" {
		if cmp.Or(spec.AMIType, customAMI) != customAMI || spec.Version != "" || spec.ReleaseVersion != "" {
			return invalidParameter("You cannot specify an AMI type, version or release version when using a custom AMI")
		}
		spec.AMIType, spec.ReleaseVersion = customAMI, template.ImageID
	}
	spec.AMIType = cmp.Or(spec.AMIType, "AL2023_x86_64_STANDARD")
	spec.CapacityType = cmp.Or(spec.CapacityType, "ON_DEMAND")
	spec.Version = cmp.Or(spec.Version, c.Version)
	spec.UpdateConfig = cmp.Or(spec.UpdateConfig, &updateConfig{MaxUnavailable: 1})
	return nil
}

type nodeGroupChange struct {
	Scaling Scaling `json:"scalingConfig"`
	Labels  struct {
		Set    map[string]string `json:"addOrUpdateLabels"`
		Remove []string          `json:"removeLabels"`
	} `json:"labels"`
	Taints struct {
		Set    []taint `json:"addOrUpdateTaints"`
		Remove []taint `json:"removeTaints"`
	} `json:"taints"`
	UpdateConfig *updateConfig   `json:"updateConfig"`
	RepairConfig json.RawMessage `json:"nodeRepairConfig"`
}

func (s *Service) updateNodeGroupConfig(c *cluster, r *http.Request, change nodeGroupChange) (*update, error) {
	group, err := c.nodeGroup(r)
	if err != nil {
		return nil, err
	}
	scaling := Scaling{
		Min:     cmp.Or(change.Scaling.Min, group.Scaling.Min),
		Max:     cmp.Or(change.Scaling.Max, group.Scaling.Max),
		Desired: cmp.Or(change.Scaling.Desired, group.Scaling.Desired),
	}
	if err := cmp.Or(scaling.check(), change.UpdateConfig.check(scaling)); err != nil {
		return nil, err
	}
	if err := s.account.ResizeGroup(r.Context(), group.autoScalingGroup(), scaling); err != nil {
		return nil, err
	}
	group.Scaling = scaling
	group.Labels = merged(group.Labels, change.Labels.Set, change.Labels.Remove)
	for _, gone := range slices.Concat(change.Taints.Remove, change.Taints.Set) {
		group.Taints = slices.DeleteFunc(group.Taints, func(t taint) bool { return t.Key == gone.Key && t.Effect == gone.Effect })
	}
	group.Taints = append(group.Taints, change.Taints.Set...)
	group.UpdateConfig = cmp.Or(change.UpdateConfig, group.UpdateConfig)
	replaceIfGiven(&group.RepairConfig, change.RepairConfig)
	u := c.recordUpdate("ConfigUpdate")
	s.launch(group, u.failAs(nodeFailure))
	return u, nil
}

func (s *Service) deleteNodeGroup(c *cluster, r *http.Request, _ none) (*nodeGroup, error) {
	group, err := c.nodeGroup(r)
	if err != nil {
		return nil, err
	}
	if err := s.account.DeleteGroup(r.Context(), group.autoScalingGroup()); err != nil {
		return nil, err
	}
	delete(c.nodeGroups, group.Name)
	c.dismissNodes(group.NodeRole)
	s.then(func(ctx context.Context, plane DataPlane) error { return plane.SyncNodes(ctx) }, leftOver)
	group.Status = "DELETING"
	return group, nil
}
