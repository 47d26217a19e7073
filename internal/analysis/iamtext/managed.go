package iamtext

import (
	"path"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

// CheckManagedPolicy reads the ARN of a policy that is to be attached, if it is one of AWS's own.
func CheckManagedPolicy(text string) (faults fault.List) {
	arn, _ := ParseArn(text)
	given := strings.TrimPrefix(arn.Resource, "policy/")
	if arn.Account != "aws" || !IsExact(given) {
		return nil
	}
	givenPath, name := path.Split(given)
	switch realPath, known := upstream.ManagedPolicyPath(name); {
	case !known:
		faults.Warn(nil, given, "was no managed policy of AWS on "+upstream.ManagedPoliciesDate(),
			nearest(name, upstream.ManagedPolicyNames(), "for a policy of your own, give its whole ARN"))
	case realPath == "aws-service-role/":
		faults.Add(nil, given, "is for a service-linked role, and can be attached to no other", "remove it")
	case realPath != givenPath:
		faults.Add(nil, given, "is not where AWS keeps that policy, and the path is part of its ARN", "write "+realPath+name)
	}
	return faults
}

// CheckPrincipal reads the ARN of a role that must exist.
func CheckPrincipal(text string) (faults fault.List) {
	arn, _ := ParseArn(text)
	switch name, isBare := strings.CutPrefix(arn.Resource, "role/AWSReservedSSO_"); {
	case isBare:
		faults.Add(nil, text, "lacks the path that every role of Identity Center has",
			"copy it from `aws iam get-role --role-name AWSReservedSSO_"+name+"`; it has role/aws-reserved/sso.amazonaws.com/ in it, and often a region")
	case arn.Service == "sts" && strings.HasPrefix(arn.Resource, "assumed-role/"):
		faults.Add(nil, text, "is a session, not a role", "give the role's ARN, with its path")
	}
	return faults
}
