package upstream

import (
	_ "embed"
	"slices"
	"strings"
)

var (
	//go:embed tables/iam-services.txt
	iamServices table[IamService]
	//go:embed tables/iam-arns.txt
	iamArns table[[]string]
	//go:embed tables/iam-condition-keys.txt
	iamConditionKeys table[[]string]
	//go:embed tables/iam-policies.txt
	iamPolicies table[string]
	//go:embed tables/handler-permissions.txt
	handlerPermissions table[[]string]
)

var iamService, arnFormats = iamServices.remembered(), iamArns.remembered()

// IamService is a service of AWS's Service Authorization Reference.
type IamService []IamActions

// IamActions are actions that apply to the same resources.
type IamActions struct {
	Names []string `json:"names"`
	// Resources are formats of ARNs, with parts like ${BucketName}. There are none for actions that take only "*".
	Resources []string `json:"resources,omitempty"`
}

// IamDate is the day of the actions, ARNs and condition keys.
func IamDate() string { return iamServices.date() }

// IamPrefixes lists the services, by the prefix of their actions.
func IamPrefixes() []string { return iamServices.keys() }

// IamServiceOf returns the service whose actions have a prefix.
func IamServiceOf(prefix string) (IamService, bool) { return iamService(strings.ToLower(prefix)) }

// ArnServices lists the services that ARNs name.
func ArnServices() []string { return iamArns.keys() }

// ArnFormats lists the formats of the ARNs that name a service.
func ArnFormats(service string) []string {
	formats, _ := arnFormats(service)
	return formats
}

// ConditionKeys lists the condition keys with a prefix, such as aws or s3. Some hold parts like ${TagKey}.
func ConditionKeys(prefix string) []string {
	keys, _ := iamConditionKeys.row(strings.ToLower(prefix))
	return keys
}

// ManagedPoliciesDate is the day of the list of AWS's managed policies.
func ManagedPoliciesDate() string { return iamPolicies.date() }

// ManagedPolicyNames lists AWS's managed policies, without their paths.
func ManagedPolicyNames() []string { return iamPolicies.keys() }

// ManagedPolicyPath returns the path of an AWS managed policy, such as "" or "service-role/". IAM ignores a name's case.
func ManagedPolicyPath(name string) (string, bool) {
	if path, found := iamPolicies.row(name); found {
		return path, true
	}
	names := ManagedPolicyNames()
	if i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return iamPolicies.row(names[i])
	}
	return "", false
}

// HandlerTypes lists the Terraform types that HandlerPermissions knows.
func HandlerTypes() []string { return handlerPermissions.keys() }

// HandlerPermissions lists what CloudFormation's schema of a type's counterpart asks for in other services than its own.
func HandlerPermissions(terraformType string) []string {
	actions, _ := handlerPermissions.row(terraformType)
	return actions
}
