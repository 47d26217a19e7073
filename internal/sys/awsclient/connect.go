package awsclient

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// Login says how to reach an account. What it leaves empty, the environment and ~/.aws decide.
type Login struct {
	Region, Profile, Role string
	// ExternalID and SessionName go with Role.
	ExternalID, SessionName string
	// Account, if set, is the only account that the credentials may belong to.
	Account string
}

// Connect returns clients for the user's own account, and where they lead.
func Connect(ctx context.Context, login Login) (*Clients, Place, error) {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(login.Region), config.WithSharedConfigProfile(login.Profile), config.WithRetryer(patient))
	if err != nil {
		return nil, Place{}, fmt.Errorf("cannot read the AWS settings: %w; check the profile", err)
	}
	if cfg.Region == "" {
		return nil, Place{}, errors.New("no AWS region is set; pass --region")
	}
	clients := fromConfig(assuming(login, cfg))
	// Few attempts, so that being offline is told at once.
	caller, err := clients.STS.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{}, func(o *sts.Options) { o.RetryMaxAttempts = 3 })
	if err != nil {
		return nil, Place{}, fmt.Errorf("cannot sign in to AWS; check your credentials, profile and role (%w)", err)
	}
	identity, _ := arn.Parse(aws.ToString(caller.Arn)) // without one, the region decides
	place := Place{Account: aws.ToString(caller.Account), Region: cfg.Region, Caller: aws.ToString(caller.Arn), partition: identity.Partition}
	if login.Account != "" && place.Account != login.Account {
		return nil, Place{}, fmt.Errorf("the credentials are for account %s, not %s; sign in to that account, or name its profile", place.Account, login.Account)
	}
	return clients, place, nil
}

func assuming(login Login, cfg aws.Config) aws.Config {
	if login.Role != "" {
		cfg.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), login.Role,
			func(o *stscreds.AssumeRoleOptions) {
				if o.RoleSessionName = login.SessionName; login.ExternalID != "" {
					o.ExternalID = &login.ExternalID
				}
			}))
	}
	return cfg
}

// patient outlasts the throttling of a busy account, where the SDK's three attempts and retry quota give up.
func patient() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.RateLimiter = 12, ratelimit.None })
}
