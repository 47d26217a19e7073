// Package eksauth describes the command that gets a token for an EKS cluster,
// so that the kubeconfig, the providers and the API gate all act as one caller.
package eksauth

// The exec plugin of the kubeconfig and of the Kubernetes and Helm providers.
const (
	APIVersion = "client.authentication.k8s.io/v1beta1"
	Command    = "aws"
)

// Args returns the arguments of Command. Profile and role may be empty.
func Args(cluster, region, profile, roleArn string) []string {
	// The output format is named because a profile may set another.
	args := []string{"eks", "get-token", "--cluster-name", cluster, "--region", region, "--output", "json"}
	if profile != "" {
		args = append(args, "--profile", profile)
	}
	if roleArn != "" {
		args = append(args, "--role-arn", roleArn)
	}
	return args
}
