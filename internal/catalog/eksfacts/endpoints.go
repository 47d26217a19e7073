package eksfacts

// NodeEndpoints are what a node with no NAT needs to join, pull from ECR, give
// pods their roles, be reached through SSM and report that it is drained.
func NodeEndpoints() []string {
	return []string{"autoscaling", "ec2", "ecr.api", "ecr.dkr", "eks", "eks-auth", "logs", "ssm", "ssmmessages", "sts"}
}
