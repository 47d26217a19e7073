package stacks

import "github.com/drydock/drydock/constructs"

// enterAccount gives the stack its landing zone and its AWS provider.
func (s *stack) enterAccount() error {
	if err := constructs.ApplyLandingZone(s.scope, s.options.LandingZoneOptions); err != nil {
		return err
	}
	_, err := NewAwsProvider(s.scope, "aws", AwsProviderProps{Credentials: s.Credentials, Region: s.Region, Account: s.Account, Tags: s.Tags})
	return err
}
