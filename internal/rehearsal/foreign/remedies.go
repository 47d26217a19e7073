package foreign

import (
	"regexp"
	"strings"

	"github.com/drydock/drydock/internal/emulator/limitation"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

const (
	leaveOut  = "nothing need change for AWS; to rehearse the rest, leave this out with a variable or in a copy"
	seeLogs   = "look in the logs for a cause on this machine, such as a lack of memory or of room"
	giveFirst = "if it exists in your account and this code does not make it, make it in a folder of its own and name that folder first; otherwise correct the reference"
)

// symptom is the wording of a cause, since diagnostics have no codes.
type symptom struct {
	words  *regexp.Regexp
	remedy string
}

func when(words, remedy string) symptom { return symptom{regexp.MustCompile("(?i)" + words), remedy} }

// gaps are how a provider tells of an answer that AWS would not have given.
var gaps = regexp.MustCompile(`(?i)Provider produced (inconsistent|invalid)|Plugin did not respond|plugin crashed|Request cancelled|deserialization failed|` +
	`not yet (been )?implemented|a rehearsal does not reach|proxyconnect|: Forbidden$|repo \S+ not found`)

// symptoms are tried in order, so the narrow ones come first.
var symptoms = []symptom{
	when(`architecture .* does not match|not a valid instance type for requested amiType`, "choose an image, or an ami_type, of the instance type's architecture"),
	when(`kubelet, .* is newer`, "take an image of the cluster's version, or raise that first"),
	when(`unsupported Kubernetes version`, "choose a version that EKS still creates"),
	when(`AMI Type AL2_`, "choose an ami_type of AL2023 or Bottlerocket"),
	when(`SSM Parameter \(/aws/service/`, "AWS publishes no such image; check its system, architecture and Kubernetes version (Amazon Linux 2 ends at 1.32)"),
	when(`is not a private subnet`, "give the Fargate profile only subnets with no route to an internet gateway"),
	when(`the user data`, "give the launch template user data in its image's format, with the cluster's name, endpoint, certificate authority and service CIDR"),
	when(`has no eks-pod-identity-agent`, "add that add-on to the cluster"),
	when(`has no CNI`, "install the vpc-cni add-on before the nodes (in terraform-aws-eks, before_compute = true)"),
	when(`not as a node|(failed to|would not) join.*(no access entry|neither an access entry)|instance profile`, "give the nodes a role through an instance profile, and that role an access entry of the type EC2_LINUX"),
	when(`has no access entry|has neither an access entry|\bUnauthorized\b|provide credentials|is forbidden: User`,
		"give the deployer an access entry with a policy, before anything in the cluster (in terraform-aws-eks, enable_cluster_creator_admin_permissions = true); if you deploy as a role that has one, name it with --as"),
	when(`failed calling webhook.*security groups`, "let the control plane's security group in to the nodes' on that port"),
	when(`failed calling webhook`, "make this depend on the release or add-on that serves the webhook, and give its pods a node"),
	when(`(?-i:\bEFA\b)`, "put the group in one zone, on a type that has EFA, with a security group that is open to and from itself"),
	when(`security groups .*(do not admit|let nothing out)`, "add a rule to those security groups for that port"),
	when(`does not resolve`, "set enable_dns_support and enable_dns_hostnames on the VPC"),
	when(`public one admits only`, "turn the private endpoint on, or add the NAT gateway's address to the public access CIDRs"),
	when(`cannot reach|no route to`, "route the subnets to a NAT gateway that is in a public subnet, or add VPC endpoints for those services and turn the private API endpoint on"),
	when(`nowhere to run`, "add nodes with room for the pod whose labels and taints suit it, and make this depend on them"),
	when(`stays Pending`, "install the CSI driver of the claim's storage class first, or name a class that has one"),
	when(`no credentials|does not trust|is not allowed|no role is bound`, "correct the role's trust policy, or attach a policy that allows the call"),
	when(`DependencyViolation|It is held by`, "make what holds it depend on it, or manage that here too, so that it is destroyed first"),
	when(`no file exists at|no such file or directory`, "a rehearsal copies the modules' folders and the relative paths that they spell out, and no state, credentials or absolute path; put the file beside the code"),
	when(`no matches for kind|did not recognize GroupVersionKind|isn't valid for cluster`, "install the chart that defines the kind first, and depend on it; if that chart was not rendered, pass --charts DIR or --fetch-charts"),
	when(`already ?exists|ResourceInUse|Duplicate`, "two resources make the same thing; remove one, or give it another name"),
	when(`no matching|NotFound|not found|NoSuch|does not exist|couldn't find|returned no results|empty result|invalid principal`, giveFirst),
}

// failedReadBack matches a provider that has made something and then does not get the answer that it waits for.
var failedReadBack = regexp.MustCompile(`^(reading|listing|waiting for|setting) `)

// remedyFor also says whether the cause is a gap in the rehearsal.
func remedyFor(address rootmodule.Address, cause string) (remedy string, gap bool) {
	if strings.Contains(cause, noCluster) || strings.Contains(cause, "no client config") {
		return "the provider has no cluster yet; name the folder that makes the cluster first, or take host from the cluster's resource and use nothing that a plan must ask it for", false
	}
	onlyMoto := strings.HasPrefix(address.Type, "aws_") && address.Mode == "resource" && !unjudged.Judges(address.Type)
	if _, lacking := limitation.Find(cause); lacking || gaps.MatchString(cause) || onlyMoto && failedReadBack.MatchString(cause) {
		return leaveOut, true
	}
	for _, known := range symptoms {
		if known.words.MatchString(cause) {
			return known.remedy, false
		}
	}
	if onlyMoto && strings.Contains(cause, "operation error") && !strings.Contains(cause, "Validation") {
		return "Drydock has no rules for this type, and cannot tell whether AWS would refuse it too; compare the message with AWS's documentation", true
	}
	return "correct what the message names, in this block or in the values that reach it", false
}
