package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/iamtext"
	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/suggest"
)

var arnRules = []Rule{
	{
		ID: "arn-misplaced", Summary: "An ARN is in a partition, a region or an account from which it cannot be used.", read: eachArn(readArnPlace),
		Consequence: "AWS refuses the resource when the apply reaches it.",
		Remedy:      "Name something that is where the resource is.",
		scope:       ofResources,
	},
	{
		ID: "arn-unknown", Summary: "The ARN of a role or of one of AWS's policies names nothing.", read: eachArn(readArnName),
		Consequence: "AWS refuses the resource when the apply reaches it.",
		Remedy:      "Give the whole ARN, with its path.",
		scope:       ofResources,
	},
	{
		ID: "endpoint-service", Severity: Warning, Summary: "A VPC endpoint names no service of AWS.", read: readEndpointServices,
		Consequence: "The plan or the apply fails, since EC2 finds no such service.",
		Remedy:      "Take the name from `aws ec2 describe-vpc-endpoint-services`.",
		scope:       ofType("aws_vpc_endpoint"),
	},
}

// givenArn is an ARN that is the whole of some argument.
type givenArn struct {
	iamtext.Arn
	text string
	at   *block
	// key is the last on the way to it.
	key string
	// region and account are those of the resource, or empty if they are unknown.
	region, account string
}

// documents are the arguments whose text is read as JSON or YAML.
var documents = []string{"template_body", "values", "configuration_values"}

func eachArn(read func(givenArn) fault.List) func(*subject, faultReporter) {
	return func(s *subject, report faultReporter) {
		for _, stack := range s.Stacks {
			for _, b := range stack.Resources() {
				for _, arn := range s.arnsOf(b) {
					report(b, read(arn))
				}
			}
		}
	}
}

func (s *subject) arnsOf(b *block) (found []givenArn) {
	if !strings.HasPrefix(b.Type, "aws_") && !topology.IsKubernetes(b) {
		return nil
	}
	region, account := s.placeOf(b)
	for _, name := range b.Arguments() {
		items := []value{b.Get(name)}
		if slices.Contains(documents, name) {
			items = nil
			for _, text := range b.Get(name).Items() {
				items = append(items, text.Document())
			}
		}
		for _, item := range items {
			item.Walk(func(path []string, scalar value) {
				keys := slices.DeleteFunc(append([]string{name}, path...), func(key string) bool { return strings.HasPrefix(key, "[") })
				text := scalar.With("*")
				if arn, whole := iamtext.ParseArn(text); whole && name != "tags" && name != "tag_specifications" && name != "tag" {
					found = append(found, givenArn{arn, text, b, keys[len(keys)-1], region, account})
				}
			})
		}
	}
	return found
}

// placeOf returns the region and the account of a resource, as far as they are known.
func (s *subject) placeOf(b *block) (region, account string) {
	if topology.IsKubernetes(b) {
		if c := s.ClusterOf(b); c != nil {
			return s.placeOf(c.Block)
		}
		return "", ""
	}
	if b.Region().Known() {
		region = b.Region().Text()
	}
	if role, _ := iamtext.ParseArn(b.Provider().Get("assume_role", "role_arn").With("*")); iamtext.IsExact(role.Account) {
		account = role.Account
	}
	if allowed := b.Provider().Get("allowed_account_ids").Items(); len(allowed) == 1 && allowed[0].Known() {
		account = allowed[0].Text()
	}
	return region, account
}

// keepsKeysNear lists the resources whose KMS key must be in their own region.
var keepsKeysNear = []string{
	"aws_eks_cluster", "aws_fsx_lustre_file_system", "aws_efs_file_system", "aws_launch_template", "aws_ebs_volume", "aws_cloudwatch_log_group",
	"aws_secretsmanager_secret", "kubernetes_storage_class", "kubernetes_storage_class_v1",
}

func readArnPlace(a givenArn) (faults fault.List) {
	if !iamtext.CheckPartition(&faults, nil, a.text, a.region) {
		faults[0].Warning = a.at.Type == "helm_release" // only the chart knows what it does with it
		return faults
	}
	isPlan := a.key == "TrainingPlanArn"
	if regional := isPlan || a.Service == "kms" && slices.Contains(keepsKeysNear, a.at.Type); regional && a.region != "" && iamtext.IsExact(a.Region) && a.Region != a.region {
		faults.Add(nil, a.text, "is in "+a.Region+", and can be used only there", "name one in "+a.region)
	}
	passed := strings.HasPrefix(a.at.Type, "aws_eks_") && slices.Contains([]string{"role_arn", "node_role_arn", "pod_execution_role_arn"}, a.key) ||
		a.key == "principal_arn" && a.at.Get("type").Known() && !a.at.Get("type").Is("STANDARD") || a.key == "ExecutionRole"
	own := passed || a.key == "policy_arn" && a.Service == "iam" && a.Account != "aws"
	if own && a.account != "" && iamtext.IsExact(a.Account) && a.Account != a.account {
		faults.Add(nil, a.text, "is in the account "+a.Account+", and can be used only there", "name one in "+a.account)
	}
	return faults
}

func readArnName(a givenArn) fault.List {
	switch {
	case a.key == "policy_arn" && a.Service == "iam", a.key == "managed_policy_arns":
		return iamtext.CheckManagedPolicy(a.text)
	case a.key == "principal_arn" && a.at.Type == "aws_eks_access_entry":
		return iamtext.CheckPrincipal(a.text)
	default:
		return nil
	}
}

func readEndpointServices(s *subject, report faultReporter) {
	for _, b := range s.Of("aws_vpc_endpoint", "data.aws_vpc_endpoint_service") {
		names := []value{b.Get("service_name"), b.Get("service")}
		for _, filter := range b.Get("filter").Items() {
			if filter.Get("name").Is("service-name") {
				names = append(names, filter.Get("values", "0"))
			}
		}
		for i, name := range names {
			short, regional := strings.CutPrefix(name.Text(), "com.amazonaws."+b.Region().Text()+".")
			if name.Known() && (regional || i == 1) && iamtext.IsExact(short) {
				report(b, checkEndpointService(short))
			}
		}
	}
}

func checkEndpointService(name string) (faults fault.List) {
	if _, known := upstream.EndpointServiceOf(name); known {
		return nil
	}
	remedy := "take the name from `aws ec2 describe-vpc-endpoint-services`, without com.amazonaws and the region"
	parts := slices.DeleteFunc(upstream.EndpointServices(), func(known string) bool {
		return !strings.HasPrefix(known, name+".") && known != strings.ReplaceAll(name, "-", ".") && known != name[strings.LastIndex(name, ".")+1:]
	})
	if len(parts) > 0 {
		remedy = "did you mean " + strings.Join(parts, " or ") + "?"
	} else if closest, found := suggest.Closest(name, upstream.EndpointServices()); found {
		remedy = "did you mean " + closest + "?"
	}
	faults.Warn(nil, name, "was no endpoint service on "+upstream.EndpointsDate(), remedy)
	return faults
}
