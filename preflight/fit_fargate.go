package preflight

import (
	"path"
	"slices"
)

const fargateType = "aws_eks_fargate_profile"

var fargateRules = []Rule{
	{
		ID: "fargate-profile", Summary: "A Fargate profile is in a public subnet, or its role does not trust Fargate or cannot pull images.",
		check: checkFargateProfiles, scope: ofFargate,
		Consequence: "EKS refuses the profile after the cluster is built, or its pods never start.",
		Remedy:      "Give it private subnets, and a role with AmazonEKSFargatePodExecutionRolePolicy that trusts eks-fargate-pods.amazonaws.com.",
	},
}

var fargateRight = right{Action: "ecr:BatchGetImage", Policies: append([]string{"AmazonEKSFargatePodExecutionRolePolicy"}, pullRight.Policies...)}

func executionRole(profile *block) *block {
	return profile.Link(profile.Get("pod_execution_role_arn"), "aws_iam_role")
}

func ofFargate(s *subject, see seer) {
	for _, f := range hostedFleets(s.platform) {
		if f.Type == fargateType {
			see(f.Block, subnetDoubt(f.Place), roleDoubt(executionRole(f.Block), fargateRight))
		}
	}
}

func checkFargateProfiles(p *platform, report reporter) {
	for _, profile := range p.Of(fargateType) {
		for _, id := range profile.Get("subnet_ids").Items() {
			if subnet := profile.Link(id, "aws_subnet"); p.IsPublic(subnet) {
				report(profile, "%s is public", subnet)
				break
			}
		}
		reportLacking(report, executionRole(profile), fargateRight)
		reportUntrusted(report, executionRole(profile), "eks-fargate-pods", "sts:AssumeRole", profile)
	}
}

// maySelect reports whether a profile can take pods of a namespace.
func maySelect(profile *block, namespace value) bool {
	return !namespace.Known() || profile.Get("selector").Absent() || slices.ContainsFunc(profile.Get("selector").Items(), func(selector value) bool {
		matches, _ := path.Match(selector.Get("namespace").Text(), namespace.Text()) // a malformed pattern matches nothing
		return matches || !selector.Get("namespace").Known()
	})
}
