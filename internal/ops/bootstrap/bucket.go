package bootstrap

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// madeTag marks what this command has made, and so may change.
const madeTag = "drydock:bootstrap"

func (r run) inRegion(options *s3.Options) { options.Region = r.bucket.Region }

// ensureBucket changes only a bucket that it has made. Of any other it says what is lacking.
func (r run) ensureBucket(ctx context.Context) error {
	api, name := r.bucket.Client, &r.bucket.Name
	tags, err := api.GetBucketTagging(ctx, &s3.GetBucketTaggingInput{Bucket: name, ExpectedBucketOwner: &r.StatePlace.Account}, r.inRegion)
	ours := err == nil && slices.ContainsFunc(tags.TagSet, func(tag types.Tag) bool { return aws.ToString(tag.Key) == madeTag })
	switch awsclient.Code(err) {
	case "NoSuchBucket":
		ours, err = true, r.createBucket(ctx)
	case "NoSuchTagSet":
		err = nil
	}
	if err != nil {
		return fmt.Errorf("cannot use the bucket %s in %s. Names are shared by all of AWS: if it is another account's, choose another (%w)", *name, r.bucket.Region, err)
	}
	var problems []error
	for _, setting := range r.bucketSettings() {
		switch has, err := setting.read(ctx); {
		case err != nil:
			return fmt.Errorf("cannot tell whether the bucket %s %s: %w", *name, setting.wanted, err)
		case has:
		case ours:
			if err := setting.write(ctx); err != nil {
				return fmt.Errorf("cannot see to it that the bucket %s %s: %w; run the command again", *name, setting.wanted, err)
			}
			r.did("The bucket now %s.", setting.wanted)
		case setting.required:
			problems = append(problems, fmt.Errorf("the bucket %s was made by other means, so it is left as it is. See to it that it %s, or name a new one",
				*name, setting.wanted))
		}
	}
	return errors.Join(problems...)
}

func (r run) createBucket(ctx context.Context) error {
	// It is tagged in the same call, so that a run which is cut short leaves a bucket that the next knows.
	settings := &types.CreateBucketConfiguration{Tags: []types.Tag{{Key: new(madeTag), Value: new("state")}}}
	for key, value := range r.Config.Tags {
		settings.Tags = append(settings.Tags, types.Tag{Key: &key, Value: &value})
	}
	if r.bucket.Region != "us-east-1" { // which S3 refuses to be told
		settings.LocationConstraint = types.BucketLocationConstraint(r.bucket.Region)
	}
	_, err := r.bucket.Client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &r.bucket.Name, CreateBucketConfiguration: settings}, r.inRegion)
	if err == nil {
		r.did("Made the bucket %s in %s.", r.bucket.Name, r.bucket.Region)
	}
	return err
}

type bucketSetting struct {
	wanted string
	// required is for what a bucket of somebody else's making must have too.
	required bool
	read     func(context.Context) (bool, error)
	write    func(context.Context) error
}

func (r run) bucketSettings() []bucketSetting {
	return []bucketSetting{
		{"blocks all public access", true, r.isPrivate, r.makePrivate},
		{"keeps old versions", true, r.isVersioned, r.makeVersioned},
		{"encrypts new objects", false, r.isEncrypted, r.makeEncrypted},
		{"refuses requests without TLS", false, r.hasPolicy, r.demandTLS},
	}
}

func unless(code string, err error) error {
	if awsclient.Code(err) == code {
		return nil
	}
	return err
}

func (r run) isPrivate(ctx context.Context) (bool, error) {
	out, err := r.bucket.Client.GetPublicAccessBlock(ctx, &s3.GetPublicAccessBlockInput{Bucket: &r.bucket.Name}, r.inRegion)
	if err != nil {
		return false, unless("NoSuchPublicAccessBlockConfiguration", err)
	}
	blocks := out.PublicAccessBlockConfiguration
	return aws.ToBool(blocks.BlockPublicAcls) && aws.ToBool(blocks.BlockPublicPolicy) &&
		aws.ToBool(blocks.IgnorePublicAcls) && aws.ToBool(blocks.RestrictPublicBuckets), nil
}

func (r run) makePrivate(ctx context.Context) error {
	_, err := r.bucket.Client.PutPublicAccessBlock(ctx, &s3.PutPublicAccessBlockInput{
		Bucket: &r.bucket.Name, PublicAccessBlockConfiguration: &types.PublicAccessBlockConfiguration{
			BlockPublicAcls: new(true), BlockPublicPolicy: new(true), IgnorePublicAcls: new(true), RestrictPublicBuckets: new(true),
		},
	}, r.inRegion)
	return err
}

func (r run) isVersioned(ctx context.Context) (bool, error) {
	out, err := r.bucket.Client.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: &r.bucket.Name}, r.inRegion)
	return err == nil && out.Status == types.BucketVersioningStatusEnabled, err
}

func (r run) makeVersioned(ctx context.Context) error {
	_, err := r.bucket.Client.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{
		Bucket: &r.bucket.Name, VersioningConfiguration: &types.VersioningConfiguration{Status: types.BucketVersioningStatusEnabled},
	}, r.inRegion)
	return err
}

// isEncrypted takes any encryption. Platforms that share the bucket may each have a key, which they name with every write.
func (r run) isEncrypted(ctx context.Context) (bool, error) {
	_, err := r.bucket.Client.GetBucketEncryption(ctx, &s3.GetBucketEncryptionInput{Bucket: &r.bucket.Name}, r.inRegion)
	return err == nil, unless("ServerSideEncryptionConfigurationNotFoundError", err)
}

func (r run) makeEncrypted(ctx context.Context) error {
	rule := types.ServerSideEncryptionRule{ApplyServerSideEncryptionByDefault: &types.ServerSideEncryptionByDefault{SSEAlgorithm: types.ServerSideEncryptionAes256}}
	_, err := r.bucket.Client.PutBucketEncryption(ctx, &s3.PutBucketEncryptionInput{
		Bucket: &r.bucket.Name, ServerSideEncryptionConfiguration: &types.ServerSideEncryptionConfiguration{Rules: []types.ServerSideEncryptionRule{rule}},
	}, r.inRegion)
	return err
}

// hasPolicy takes any policy, since its owner may have added to ours.
func (r run) hasPolicy(ctx context.Context) (bool, error) {
	_, err := r.bucket.Client.GetBucketPolicy(ctx, &s3.GetBucketPolicyInput{Bucket: &r.bucket.Name}, r.inRegion)
	return err == nil, unless("NoSuchBucketPolicy", err)
}

func (r run) demandTLS(ctx context.Context) error {
	arn := "arn:" + r.StatePlace.Partition() + ":s3:::" + r.bucket.Name
	policy := iampolicy.Document(iampolicy.Statement{
		Effect: "Deny", Principal: map[string]string{"AWS": "*"}, Action: []string{"s3:*"}, Resource: []string{arn, arn + "/*"},
		Condition: iampolicy.If("Bool", "aws:SecureTransport", "false"),
	})
	_, err := r.bucket.Client.PutBucketPolicy(ctx, &s3.PutBucketPolicyInput{Bucket: &r.bucket.Name, Policy: &policy}, r.inRegion)
	return err
}
