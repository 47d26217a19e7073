// Package eksauth describes the command that gets a token for an EKS cluster,
// so that the kubeconfig, the providers and the API gate all act as one caller.
package eksauth

import "cmp"

// APIVersion is that of the exec plugin of the kubeconfig and of the Kubernetes and Helm providers.
const APIVersion = "client.authentication.k8s.io/v1beta1"

// Caller is who asks for a token. Any field may be empty.
type Caller struct {
	Profile, Role           string
	ExternalID, SessionName string
}

// NeedsOwnSession reports whether the role must be assumed apart, since `aws eks get-token` has no flag for an
// external id or a session name.
func (c Caller) NeedsOwnSession() bool { return c.Role != "" && c.ExternalID+c.SessionName != "" }

// AssumeRoleArgs are the flags of `aws sts assume-role`. Each is joined to its value, which may start with a dash.
func (c Caller) AssumeRoleArgs() []string {
	args := []string{"--role-arn=" + c.Role, "--role-session-name=" + cmp.Or(c.SessionName, "drydock")}
	if c.ExternalID != "" {
		args = append(args, "--external-id="+c.ExternalID)
	}
	if c.Profile != "" {
		args = append(args, "--profile="+c.Profile)
	}
	return args
}

// AssumeRole is shell code that exports the keys of a session. It takes AssumeRoleArgs as its arguments, and the region from $region.
// The AWS CLI prefers such keys to a profile that the environment names.
const AssumeRole = `keys=$(aws sts assume-role --region "$region" "$@"` +
	` --query 'Credentials.[AccessKeyId,SecretAccessKey,SessionToken]' --output text)` +
	` && set -- $keys && export AWS_ACCESS_KEY_ID="$1" AWS_SECRET_ACCESS_KEY="$2" AWS_SESSION_TOKEN="$3"`

// Exec returns the plugin's command and arguments.
func (c Caller) Exec(cluster, region string) (command string, args []string) {
	// The output format is named because a profile may set another.
	if c.NeedsOwnSession() {
		const script = `cluster=$1 region=$2; shift 2; ` + AssumeRole +
			` && exec aws eks get-token --cluster-name "$cluster" --region "$region" --output json`
		return "sh", append([]string{"-c", script, "get-token", cluster, region}, c.AssumeRoleArgs()...)
	}
	args = []string{"eks", "get-token", "--cluster-name", cluster, "--region", region, "--output", "json"}
	if c.Profile != "" {
		args = append(args, "--profile", c.Profile)
	}
	if c.Role != "" {
		args = append(args, "--role-arn", c.Role)
	}
	return "aws", args
}
