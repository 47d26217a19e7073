package stage

import (
	"cmp"
	"fmt"
)

// ActAs has STS and the Kubernetes API take the keys in Env for those of a user or a role.
func (s *Stage) ActAs(principal string) {
	s.Gateway.Recast(Deployer, principal)
	s.recastAs = principal
}

// Principal returns the ARN of the user or role whose keys are in Env.
func (s *Stage) Principal() string {
	return cmp.Or(s.recastAs, fmt.Sprintf("arn:%s:iam::%s:user/%s", s.Place.Partition(), s.Place.Account, Deployer))
}
