package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// IamOptions are the `iam` section of drydock.yaml.
type IamOptions struct {
	// PermissionsBoundary is the policy of the account that bounds every role, by its name, its path and name, or its ARN. Default: none.
	PermissionsBoundary string `yaml:"permissionsBoundary"`
	// Path is the IAM path of the roles and instance profiles, such as /platform/. It cannot change later. Default: /.
	Path string `yaml:"path"`
	// NamePrefix starts the name of every instance profile, and of every role without a roleName. It cannot change later. Default: none.
	NamePrefix string `yaml:"namePrefix"`
}

var (
	boundaryPolicy = check.NewFormat(`(arn:aws[a-z-]*:iam::(aws|\d{12}):policy/|/)?([\w+=,.@-]+/)*[\w+=,.@-]{1,128}`,
		"an IAM policy", "give the name of a policy in the account, or an ARN")
	// IAM takes more characters in a path, which EKS and SageMaker then refuse in the role's ARN.
	iamPath = check.NewFormat(`/([\w+=,.@-]+/)*`, "an IAM path",
		"start and end it with /, like /platform/, and use letters, digits and _+=,.@-")
	roleNamePrefix = check.NewFormat(`[\w+=,.@-]{1,32}`, "a prefix for the names of roles",
		"use up to 32 letters, digits and _+=,.@-; a name has 64 characters, and Terraform takes 26 to make it unique")
	exactRoleName = check.NewFormat(`[\w+=,.@-]{1,64}`, "the name of an IAM role", "use up to 64 letters, digits and _+=,.@-, without a path")
	reservedPath  = check.NewFormat(`/(aws-service-role|aws-reserved)/.*`, "", "")
)

func (o IamOptions) validate() fault.List {
	const longestPath = 512
	var faults fault.List
	boundaryPolicy.Check(&faults, fault.At("permissionsBoundary"), o.PermissionsBoundary)
	iamPath.Check(&faults, fault.At("path"), o.Path)
	if reservedPath.Matches(o.Path) {
		faults.Add(fault.At("path"), o.Path, "is reserved for roles that AWS makes", "choose another path")
	}
	if len(o.Path) > longestPath {
		faults.Add(fault.At("path"), o.Path, "is longer than the 512 characters that IAM allows", "shorten it")
	}
	roleNamePrefix.Check(&faults, fault.At("namePrefix"), o.NamePrefix)
	return faults
}

// checkRoleName checks the key roleName, beside the key roleArn.
func checkRoleName(faults *fault.List, name, existingArn string) {
	exactRoleName.Check(faults, fault.At("roleName"), name)
	if name != "" && existingArn != "" {
		faults.Add(fault.At("roleName"), name, "names a new role, and roleArn gives one that exists", "remove one of the two")
	}
}
