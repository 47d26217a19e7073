package constructs

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/aws/kmskey"
	"github.com/drydock/drydock/internal/providers/aws/s3bucket"
	"github.com/drydock/drydock/internal/providers/aws/s3bucketpolicy"
	"github.com/drydock/drydock/internal/providers/aws/s3bucketpublicaccessblock"
	encryption "github.com/drydock/drydock/internal/providers/aws/s3bucketserversideencryptionconfiguration"
	"github.com/drydock/drydock/internal/providers/aws/s3bucketversioning"
	"github.com/drydock/drydock/internal/providers/aws/s3object"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// S3 allows 63 characters, and Terraform appends 26 to a prefix.
const bucketPrefixLimit = 37

var notInBucketNames = regexp.MustCompile(`[^a-z0-9-]`)

// bucket is an S3 bucket, ours or the user's.
type bucket struct {
	name string
	// settings must be in force before it is used.
	settings []dependable
}

// newBucket creates a private, encrypted, versioned bucket that takes only TLS.
// Unless it is protected, it is destroyed with all that it holds.
func (s resourceScope) newBucket(name string, protect bool) bucket {
	if tftext.IsToken(name) {
		name = *cdktf.Fn_Replace(cdktf.Fn_Lower(&name), new("_"), new("-"))
	} else {
		name = notInBucketNames.ReplaceAllString(strings.ToLower(name), "-")
	}
	created := s3bucket.NewS3Bucket(s.scope, new("bucket"), &s3bucket.S3BucketConfig{
		Provider: s.provider, DependsOn: s.after(),
		BucketPrefix: namePrefix(name, bucketPrefixLimit),
		ForceDestroy: !protect,
		Lifecycle:    &cdktf.TerraformResourceLifecycle{PreventDestroy: &protect},
	})
	// One after another, since S3 refuses concurrent changes to a bucket.
	private := s3bucketpublicaccessblock.NewS3BucketPublicAccessBlock(s.scope, new("private"), &s3bucketpublicaccessblock.S3BucketPublicAccessBlockConfig{
		Provider: s.provider, Bucket: created.Bucket(),
		BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true,
	})
	encrypted := encryption.NewS3BucketServerSideEncryptionConfiguration(s.scope, new("encrypted"), &encryption.S3BucketServerSideEncryptionConfigurationConfig{
		Provider: s.provider, DependsOn: s.after(private), Bucket: created.Bucket(),
		Rule: []*encryption.S3BucketServerSideEncryptionConfigurationRule{{
			ApplyServerSideEncryptionByDefault: &encryption.S3BucketServerSideEncryptionConfigurationRuleApplyServerSideEncryptionByDefault{
				SseAlgorithm: new("aws:kms"), KmsMasterKeyId: s.bucketKey(name, protect),
			},
			BucketKeyEnabled: true, // or every object read is a billed call to KMS
		}},
	})
	versioned := s3bucketversioning.NewS3BucketVersioning(s.scope, new("versioned"), &s3bucketversioning.S3BucketVersioningConfig{
		Provider: s.provider, DependsOn: s.after(encrypted), Bucket: created.Bucket(),
		VersioningConfiguration: &s3bucketversioning.S3BucketVersioningVersioningConfiguration{Status: new("Enabled")},
	})
	onlyTLS := s3bucketpolicy.NewS3BucketPolicy(s.scope, new("only-tls"), &s3bucketpolicy.S3BucketPolicyConfig{
		Provider: s.provider, DependsOn: s.after(versioned), Bucket: created.Bucket(),
		Policy: tftext.Ptr(iampolicy.Document(iampolicy.Statement{
			Effect: "Deny", Principal: map[string]string{"AWS": "*"}, Action: []string{"s3:*"},
			Resource:  []string{*created.Arn(), *created.Arn() + "/*"},
			Condition: iampolicy.If("Bool", "aws:SecureTransport", "false"),
		})),
	})
	return bucket{name: *created.Bucket(), settings: []dependable{onlyTLS}}
}

// bucketKey returns the landing zone's key, or creates one that serves, through S3 alone, whoever in the account
// may use the bucket. That takes in FSx's own role, which exists only once the file system is linked.
func (s resourceScope) bucketKey(name string, protect bool) *string {
	if key := s.kmsKey(""); key != "" {
		return &key
	}
	account := *s.caller().AccountId()
	return kmskey.NewKmsKey(s.scope, new("key"), &kmskey.KmsKeyConfig{
		Provider: s.provider, DependsOn: s.after(),
		Description:       new("Encrypts the S3 bucket " + name),
		EnableKeyRotation: true,
		Lifecycle:         &cdktf.TerraformResourceLifecycle{PreventDestroy: &protect},
		Policy: tftext.Ptr(iampolicy.Document(
			iampolicy.Statement{Principal: map[string]string{"AWS": s.arn("iam::" + account + ":root")}, Action: []string{"kms:*"}, Resource: iampolicy.Everything()},
			iampolicy.Statement{
				Principal: map[string]string{"AWS": "*"}, Resource: iampolicy.Everything(),
				Action:    iampolicy.Actions("kms:", "Decrypt DescribeKey Encrypt GenerateDataKey* ReEncrypt*"),
				Condition: iampolicy.Condition{"StringEquals": {"kms:CallerAccount": {account}}, "StringLike": {"kms:ViaService": {"s3.*.amazonaws.com"}}},
			},
		)),
	}).Arn()
}

// put stores text in the bucket.
func (s resourceScope) put(id string, b bucket, key, text string) cdktf.TerraformResource {
	config := &s3object.S3ObjectConfig{
		Provider: s.provider, DependsOn: s.after(b.settings...), Bucket: &b.name, Key: tftext.Ptr(key),
		// An object takes only ten tags, so the provider's are left off.
		OverrideProvider: &s3object.S3ObjectOverrideProvider{DefaultTags: &s3object.S3ObjectOverrideProviderDefaultTags{Tags: &map[string]*string{}}},
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		config.ContentBase64 = new(base64.StdEncoding.EncodeToString([]byte(text))) // Terraform would normalise it
	} else {
		config.Content = tftext.Ptr(text)
	}
	return s3object.NewS3Object(s.scope, &id, config)
}
