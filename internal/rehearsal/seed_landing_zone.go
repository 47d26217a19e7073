package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/emulator/gateway"
)

// boundaries lists the permissions boundaries that the configuration names, of which any may be empty.
func boundaries(p *config.Platform) []string {
	named := []string{p.Iam.PermissionsBoundary}
	for _, identity := range p.Identities {
		named = append(named, identity.PermissionsBoundary)
	}
	return named
}

// seedLandingZone must precede seedIdentities, which would take a boundary for a policy that allows nothing.
func (r *Session) seedLandingZone(ctx context.Context) error {
	p := r.platform
	for _, boundary := range boundaries(p) {
		if _, err := r.createBoundary(ctx, boundary); err != nil {
			return err
		}
	}
	for _, caller := range []constructs.Credentials{p.Credentials, p.StateCredentials()} {
		if caller.AssumeRole != "" {
			r.Stage.Gateway.RequireSession(caller.AssumeRole, gateway.Session{ExternalID: caller.ExternalID, Name: caller.SessionName})
		}
	}
	if p.KmsKeyArn == "" {
		return nil
	}
	r.standIn("your key " + path.Base(p.KmsKeyArn) + ", by a new one whose policy is not judged")
	return r.replaceID(&p.KmsKeyArn, func() (*string, error) {
		out, err := r.Stage.AWS.KMS.CreateKey(ctx, &kms.CreateKeyInput{})
		if err != nil {
			return nil, err
		}
		return out.KeyMetadata.Arn, nil
	})
}

// createBoundary takes a policy's name or its ARN, and returns the ARN.
func (r *run) createBoundary(ctx context.Context, policy string) (string, error) {
	if policy == "" {
		return "", nil
	}
	place := r.Stage.Place
	id, err := arn.Parse(policy)
	if err != nil {
		id = arn.ARN{
			Partition: place.Partition(), Service: "iam", AccountID: place.Account, Resource: "policy/" + strings.TrimPrefix(policy, "/"),
		}
	}
	if id.AccountID == "aws" || !r.isNew(id.String()) {
		return id.String(), nil
	}
	folder, name := path.Split(strings.TrimPrefix(id.Resource, "policy"))
	r.standIn("your permissions boundary " + name + ", by one that allows everything")
	_, err = r.Stage.AWS.IAM.CreatePolicy(ctx, &iam.CreatePolicyInput{Path: &folder, PolicyName: &name, PolicyDocument: new(allowEverything)})
	return id.String(), err
}

// CheckBoundary reports a value of Options.RequireBoundary that names no policy.
func CheckBoundary(policy string) error {
	if faults := (constructs.LandingZoneOptions{Iam: constructs.IamOptions{PermissionsBoundary: policy}}).Validate(); len(faults) > 0 {
		problem, remedy := faults[0].Sentences()
		return errors.New(problem + "; " + remedy)
	}
	return nil
}

func (r *run) requireBoundary(ctx context.Context) error {
	required, err := r.createBoundary(ctx, r.RequireBoundary)
	if err != nil {
		return fmt.Errorf("cannot make the permissions boundary %s: %w", r.RequireBoundary, err)
	}
	r.Stage.Gateway.RequireBoundary(required)
	return nil
}
