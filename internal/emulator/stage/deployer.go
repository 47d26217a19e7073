package stage

import (
	"cmp"
	"fmt"

	"github.com/drydock/drydock/internal/sys/awsclient"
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

// SignIn returns clients with the keys in Env, and with the login's role, if it has one.
func (s *Stage) SignIn(login awsclient.Login) *awsclient.Clients {
	return awsclient.LocalAs(*s.AWS.STS.Options().BaseEndpoint, s.Place.Region, s.deployerKeys, login)
}
