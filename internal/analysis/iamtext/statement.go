package iamtext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

// Statement is a statement of an identity policy.
type Statement struct {
	Allows             bool
	Actions, Resources []string
	// Conditions map operators to their keys.
	Conditions map[string][]string
}

// CheckPolicy reads the statements of one policy, in a region that may be unknown.
func CheckPolicy(statements []Statement, region string) (faults fault.List) {
	for _, s := range statements {
		sound := true
		for _, resource := range s.Resources {
			sound = checkResource(&faults, nil, resource, region) && sound
		}
		for _, action := range s.Actions {
			if checkAction(&faults, action) && sound && s.Allows && len(s.Resources) > 0 {
				checkGranted(&faults, action, statements)
			}
		}
		checkConditions(&faults, s.Conditions)
	}
	return faults
}

// matching returns the groups that have an action of a pattern.
func matching(action string) (groups []upstream.IamActions) {
	prefix, pattern, _ := strings.Cut(strings.ToLower(action), ":")
	service, _ := upstream.IamServiceOf(prefix)
	matches := func(name string) bool { return strings.EqualFold(name, pattern) }
	if !IsExact(pattern) {
		matches = func(name string) bool { return overlap(pattern, strings.ToLower(name)) }
	}
	return slices.DeleteFunc(slices.Clone(service), func(group upstream.IamActions) bool { return !slices.ContainsFunc(group.Names, matches) })
}

// actionsOfOperations names the action for those operations of S3 that have none of their own.
var actionsOfOperations = map[string]string{
	"s3:listobjects": "s3:ListBucket", "s3:listobjectsv2": "s3:ListBucket", "s3:headbucket": "s3:ListBucket",
	"s3:listbuckets": "s3:ListAllMyBuckets", "s3:listobjectversions": "s3:ListBucketVersions",
	"s3:headobject": "s3:GetObject", "s3:copyobject": "s3:GetObject and s3:PutObject", "s3:deleteobjects": "s3:DeleteObject",
	"s3:createmultipartupload": "s3:PutObject", "s3:uploadpart": "s3:PutObject", "s3:completemultipartupload": "s3:PutObject",
}

// checkAction reports whether an action is known.
func checkAction(faults *fault.List, action string) bool {
	prefix, name, _ := strings.Cut(action, ":")
	if !IsExact(prefix) || name == "" {
		return false
	}
	service, known := upstream.IamServiceOf(prefix)
	operation := strings.ToLower(action)
	switch meant := cmp.Or(actionsOfOperations[operation], actionsOfOperations[strings.TrimSuffix(operation, "s")]); {
	case !known:
		faults.Warn(nil, action, "is of a service that "+unknownAsOf(), cmp.Or(servicesWith(name), nearest(prefix, upstream.IamPrefixes(), "check its prefix")))
	case len(matching(action)) > 0:
		return true
	case meant != "":
		faults.Warn(nil, action, "is an operation of the API, not an action of IAM", "write "+meant)
	default:
		var names []string
		for _, group := range service {
			for _, known := range group.Names {
				names = append(names, prefix+":"+known)
			}
		}
		remedy := nearest(strings.TrimSuffix(action, "*"), names, "")
		faults.Warn(nil, action, "is an action that "+unknownAsOf(), cmp.Or(remedy, servicesWith(name), "look it up in AWS's Service Authorization Reference"))
	}
	return false
}

// servicesWith suggests the prefix of an action's name, if few services have it.
func servicesWith(name string) string {
	var found []string
	for _, prefix := range upstream.IamPrefixes() {
		if IsExact(name) && len(matching(prefix+":"+name)) > 0 {
			found = append(found, prefix+":"+name)
		}
	}
	if len(found) == 0 || len(found) > 3 {
		return ""
	}
	return "did you mean " + strings.Join(found, " or ") + "?"
}

// checkGranted reports an action that no statement allows on any resource that it applies to.
func checkGranted(faults *fault.List, action string, statements []Statement) {
	groups := matching(action)
	for _, s := range statements {
		covers := func(other string) bool { return overlap(strings.ToLower(other), strings.ToLower(action)) }
		if !s.Allows || !slices.ContainsFunc(s.Actions, covers) {
			continue
		}
		if len(s.Resources) == 0 || slices.ContainsFunc(s.Resources, func(resource string) bool { return serves(resource, groups) }) {
			return
		}
	}
	formats := slices.Clone(groups[0].Resources)
	if len(formats) == 0 {
		faults.Warn(nil, action, "applies to no single resource, so its statement allows nothing of it", `give it a statement of its own, with the resource "*"`)
		return
	}
	slices.SortStableFunc(formats, func(a, b string) int { return len(a) - len(b) })
	faults.Warn(nil, action, "applies to none of its statement's resources, so it is not allowed", "add one like "+strings.Join(formats[:min(len(formats), 2)], " or "))
}

func serves(resource string, groups []upstream.IamActions) bool {
	arn, _ := ParseArn(resource)
	// CloudWatch Logs asks about a log group with no name for the actions that list them.
	everything := arn.Resource == "*" && arn.Service != "s3" || arn.Service == "logs" && strings.HasPrefix(arn.Resource, "log-group:*") || !strings.HasPrefix(resource, "arn:")
	for _, group := range groups {
		if len(group.Resources) == 0 && everything {
			return true
		}
		// Classic and newer load balancers share a prefix, and of an action that both have the table gives only the classic type.
		if arn.Service == "elasticloadbalancing" && slices.ContainsFunc(group.Resources, func(format string) bool { return strings.HasSuffix(format, ":loadbalancer/${LoadBalancerName}") }) {
			return true
		}
		if slices.ContainsFunc(group.Resources, func(format string) bool { return fits(resource, format) }) {
			return true
		}
	}
	return false
}
