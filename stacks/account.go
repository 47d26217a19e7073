package stacks

// enterAccount gives the stack its AWS provider.
func (s *stack) enterAccount() error {
	_, err := NewAwsProvider(s.scope, "aws", AwsProviderProps{Credentials: s.Credentials, Region: s.Region, Account: s.Account, Tags: s.Tags})
	return err
}
