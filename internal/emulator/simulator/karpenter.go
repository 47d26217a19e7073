package simulator

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

var controllerRelease = regexp.MustCompile(`^(\w+-)?karpenter(-controller)?$`)

func (s *Simulator) roleARN(ctx context.Context, name string) (string, error) {
	out, err := s.AWS.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &name})
	if err != nil {
		return "", fmt.Errorf("the role %s cannot be used: %w", name, err)
	}
	return aws.ToString(out.Role.Arn), nil
}

// karpenterRuns goes by its release, which may be a placeholder with no pods.
func (s *Simulator) karpenterRuns(ctx context.Context) bool {
	names, _ := s.releases(ctx, "deployed,pending-upgrade") // it is asked again at the next round
	return slices.ContainsFunc(names, controllerRelease.MatchString)
}

// karpenterRole returns the role that IRSA or Pod Identity gives the service account karpenter, in any namespace.
func (s *Simulator) karpenterRole(ctx context.Context) (role rights.Role, bound bool, err error) {
	const name = "karpenter"
	accounts, err := s.Kubernetes.CoreV1().ServiceAccounts(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + name})
	if err != nil {
		return role, false, err
	}
	for _, account := range accounts.Items {
		if arn := account.Annotations["eks.amazonaws.com/role-arn"]; arn != "" {
			role, err = s.assumeWithToken(ctx, arn, account.Namespace, name)
			return role, true, err
		}
	}
	for _, association := range s.Gateway.Associations(s.Cluster) {
		if association.ServiceAccount == name {
			role, err = s.assumeForPod(ctx, association)
			return role, true, err
		}
	}
	return role, false, nil
}

// ownTags are those that Karpenter gives all that it launches.
func (s *Simulator) ownTags(pool string) map[string]string {
	return map[string]string{"kubernetes.io/cluster/" + s.Cluster: "owned", "eks:eks-cluster-name": s.Cluster, poolLabel: pool}
}

// checkKarpenter says why the controller could not launch a pool's nodes, or end them.
func (s *Simulator) checkKarpenter(ctx context.Context, pool, nodeRole string, class nodeClass) error {
	role, bound, err := s.karpenterRole(ctx)
	if err != nil {
		return err
	}
	if !bound {
		s.Gateway.Unjudged.Add(unjudged.Policy, "the role of Karpenter's controller")
		return nil
	}
	requested, existing := rights.Context{}, rights.Context{}
	for key, value := range s.ownTags(pool) {
		requested["aws:RequestTag/"+key], existing["aws:ResourceTag/"+key], existing["ec2:ResourceTag/"+key] = []string{value}, []string{value}, []string{value}
	}
	of := func(kind string) string { return s.Place.ARN("ec2", kind+"/"+rights.Unknown) }
	if class.InstanceProfile == "" { // it then makes one
		requested["aws:RequestTag/topology.kubernetes.io/region"] = []string{s.Place.Region}
		requested["aws:RequestTag/karpenter.k8s.aws/ec2nodeclass"] = []string{rights.Unknown}
		profile := "arn:" + s.Place.Partition() + ":iam::" + s.Place.Account + ":instance-profile/" + rights.Unknown
		if err := role.Check("for a class that names a role", rights.Request{Action: "iam:CreateInstanceProfile", Resource: profile, Context: requested}); err != nil {
			return err
		}
	}
	return role.Check("by Karpenter", append(unscoped("ec2:DescribeImages", "ec2:DescribeInstanceTypes", "ec2:DescribeSubnets"),
		rights.Request{Action: "ec2:CreateLaunchTemplate", Resource: of("launch-template"), Context: requested},
		rights.Request{Action: "ec2:CreateFleet", Resource: of("fleet"), Context: requested},
		rights.Request{Action: "ec2:RunInstances", Resource: of("instance"), Context: requested},
		rights.Request{Action: "ec2:RunInstances", Resource: of("subnet")},
		rights.Request{Action: "ec2:TerminateInstances", Resource: of("instance"), Context: existing},
		rights.Request{Action: "iam:PassRole", Resource: nodeRole, Context: rights.Context{"iam:PassedToService": {"ec2.amazonaws.com"}}},
	)...)
}

var kubernetesArchitectures = map[string]string{"x86_64": "amd64", "arm64": "arm64"}

// imageFor returns the class's image for an architecture, as Kubernetes spells it, and its kubelet's version.
// An image that is not known is taken to suit anything.
func (s *Simulator) imageFor(cluster *ekstypes.Cluster, class nodeClass, architecture string) (id, version string) {
	for _, term := range class.AmiSelectorTerms {
		if image, known := s.Gateway.Image(term.ID); !known {
			id, version = "ami-00000000000000000", aws.ToString(cluster.Version)
		} else if kubernetesArchitectures[image.Architecture] == architecture {
			return term.ID, image.Kubernetes
		}
	}
	return id, version
}

func (s *Simulator) checkClassImages(cluster *ekstypes.Cluster, pool nodePool, class nodeClass) error {
	var problems []error
	for _, term := range class.AmiSelectorTerms {
		image, known := s.Gateway.Image(term.ID)
		switch {
		case !known:
			s.Gateway.Unjudged.Add(unjudged.Node, "the images of the node pool %s", pool.Metadata.Name)
		case class.AmiFamily != "Custom" && image.Bottlerocket != (class.AmiFamily == "Bottlerocket"):
			problems = append(problems, fmt.Errorf("the image %s cannot read the user data of the family %s", term.ID, class.AmiFamily))
		default:
			problems = append(problems, checkImage(image, nil, cluster))
		}
	}
	suits := func(architecture string) bool {
		id, _ := s.imageFor(cluster, class, architecture)
		return id != "" && pool.allows("kubernetes.io/arch", architecture)
	}
	if !suits("amd64") && !suits("arm64") {
		problems = append(problems, errors.New("its class has no image for an architecture that it allows"))
	}
	return errors.Join(problems...)
}
