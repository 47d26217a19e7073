package doctor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/drydock/drydock/constructs"
)

// repository is a bucket of the user's that Lustre is to link. Each of its checks reports whether it passed, and says why not.
type repository struct {
	account
	constructs.RepositoryOptions
	subject, region string
}

func (a account) checkRepositories(ctx context.Context) {
	for _, fileSystem := range a.platform.Resolve().Lustres() {
		a.checkRepositoriesOf(ctx, fileSystem.Path.String(), fileSystem.Lustre.Repositories)
	}
}

func (a account) checkRepositoriesOf(ctx context.Context, section string, all map[string]constructs.RepositoryOptions) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		r := &repository{a, all[name].WithDefaults(name), "bucket " + all[name].Bucket + " of " + section + ".repositories." + name, a.platform.Region}
		if r.Bucket == "" || !r.checkRegion(ctx) {
			continue
		}
		if free, readable := r.checkNotifications(ctx), r.checkKey(ctx); free && readable {
			a.Say(Fine, r.subject, "its region, notifications and encryption allow the link")
		}
	}
}

func (r *repository) inRegion(o *s3.Options) { o.Region = r.region }

func (r *repository) checkRegion(ctx context.Context) bool {
	_, err := r.S3.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &r.Bucket})
	if answer, answered := errors.AsType[*smithyhttp.ResponseError](err); answered {
		if answer.HTTPStatusCode() == http.StatusNotFound {
			r.Say(Failed, r.subject, "does not exist; create it, or leave out `bucket` to get a new one")
			return false
		}
		r.region = cmp.Or(answer.Response.Header.Get("X-Amz-Bucket-Region"), r.region)
	}
	switch {
	case r.region == r.platform.Region:
		return !r.unread(r.subject, "s3:ListBucket", err)
	case len(r.Import) > 0:
		r.Say(Failed, r.subject, "is in %s, and FSx imports changes only within a region; use a bucket in %s, or set `import: []`", r.region, r.platform.Region)
		return false
	default:
		return true
	}
}

// importEvents gives the start of the names of S3's events behind each entry of `import`.
var importEvents = map[string]string{"NEW": "s3:ObjectCreated:", "CHANGED": "s3:ObjectCreated:", "DELETED": "s3:ObjectRemoved:"}

func (r *repository) checkNotifications(ctx context.Context) bool {
	if len(r.Import) == 0 {
		return true
	}
	out, err := r.S3.GetBucketNotificationConfiguration(ctx, &s3.GetBucketNotificationConfigurationInput{Bucket: &r.Bucket}, r.inRegion)
	if r.unread(r.subject, "s3:GetBucketNotification", err) {
		return false
	}
	free := true
	check := func(id *string, events []types.Event, filter *types.NotificationConfigurationFilter) {
		if aws.ToString(id) == "FSx" || !slices.ContainsFunc(events, r.imports) {
			return
		}
		status := Doubt // AWS does not say whether another prefix keeps the two apart
		if theirs, ours := prefixOf(filter), strings.TrimPrefix(r.Prefix+"/", "/"); strings.HasPrefix(theirs, ours) || strings.HasPrefix(ours, theirs) {
			status = Failed
		}
		free = false
		r.Say(status, r.subject, "its notification %s takes events that FSx needs, and a link whose events overlap is misconfigured; "+
			"move that notification to EventBridge, or set `import: []`", aws.ToString(id))
	}
	for _, n := range out.TopicConfigurations {
		check(n.Id, n.Events, n.Filter)
	}
	for _, n := range out.QueueConfigurations {
		check(n.Id, n.Events, n.Filter)
	}
	for _, n := range out.LambdaFunctionConfigurations {
		check(n.Id, n.Events, n.Filter)
	}
	return free
}

func (r *repository) imports(event types.Event) bool {
	return slices.ContainsFunc(r.Import, func(change string) bool { return strings.HasPrefix(string(event), importEvents[change]) })
}

func prefixOf(filter *types.NotificationConfigurationFilter) string {
	if filter == nil || filter.Key == nil {
		return ""
	}
	for _, rule := range filter.Key.FilterRules {
		if strings.EqualFold(string(rule.Name), "prefix") {
			return aws.ToString(rule.Value)
		}
	}
	return ""
}

// fsxRole starts the name of the role by which a file system reaches S3.
const fsxRole = "AWSServiceRoleForFSxS3Access"

// checkKey only doubts a key, since a grant or a wider statement may admit FSx too.
func (r *repository) checkKey(ctx context.Context) bool {
	out, err := r.S3.GetBucketEncryption(ctx, &s3.GetBucketEncryptionInput{Bucket: &r.Bucket}, r.inRegion)
	if r.unread(r.subject, "s3:GetEncryptionConfiguration", err) {
		return false
	}
	for _, rule := range out.ServerSideEncryptionConfiguration.Rules {
		if setting := rule.ApplyServerSideEncryptionByDefault; setting != nil && setting.SSEAlgorithm != types.ServerSideEncryptionAes256 {
			return r.checkKeyPolicy(ctx, cmp.Or(aws.ToString(setting.KMSMasterKeyID), "alias/aws/s3"))
		}
	}
	return true
}

func (r *repository) checkKeyPolicy(ctx context.Context, id string) bool {
	inRegion := func(o *kms.Options) { o.Region = r.region }
	key, err := r.KMS.DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: &id}, inRegion) // GetKeyPolicy takes no alias
	if r.unread(r.subject, "kms:DescribeKey on "+id, err) {
		return false
	}
	policy, err := r.KMS.GetKeyPolicy(ctx, &kms.GetKeyPolicyInput{KeyId: key.KeyMetadata.Arn}, inRegion)
	if r.unread(r.subject, "kms:GetKeyPolicy on "+id, err) {
		return false
	}
	named := strings.Contains(aws.ToString(policy.Policy), fsxRole)
	if !named {
		r.Say(Doubt, r.subject, "the policy of its key %s does not name FSx, which may then read and write no object; "+
			"use a key of your own whose policy lets the roles %s_fs-* encrypt and decrypt through S3", id, fsxRole)
	}
	return named
}
