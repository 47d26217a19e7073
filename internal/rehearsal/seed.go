package rehearsal

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// place returns the account that the configurations name or imply.
func (r *Session) place() awsclient.Place {
	account := r.platform.Account
	for _, p := range r.platforms() {
		account = cmp.Or(account, p.Account)
		for _, given := range givenIdentities(p) {
			account = cmp.Or(account, given.AccountID)
		}
	}
	for _, admin := range listedAdmins(r.platforms()[0]) {
		account = cmp.Or(account, admin.AccountID)
	}
	return awsclient.Place{Account: cmp.Or(account, awsclient.ExampleAccount), Region: r.platform.Region}
}

// givenIdentities lists the user's own roles and policies that the configuration names.
func givenIdentities(p *config.Platform) []arn.ARN {
	named := append([]string{p.AssumeRole}, boundaries(p)...)
	if p.Cluster != nil {
		named = append(named, p.Cluster.RoleArn)
	}
	for _, name := range slices.Sorted(maps.Keys(p.NodeGroups)) {
		named = append(append(named, p.NodeGroups[name].RoleArn), p.NodeGroups[name].Policies...)
	}
	for _, identity := range p.Identities {
		named = append(append(named, identity.RoleArn), identity.Policies...)
	}
	for _, addon := range p.Resolve().EksAddons() {
		named = append(named, addon.Policies...)
	}
	if nomad := p.Nomad; nomad != nil {
		named = append(named, nomad.Servers.Policies...)
		for _, name := range slices.Sorted(maps.Keys(nomad.Pools())) {
			named = append(named, nomad.Pools()[name].Policies...)
		}
		if nomad.Existing != nil {
			named = append(named, nomad.Existing.RoleArn)
		}
	}
	if p.HyperPod != nil {
		named = append(named, p.HyperPod.Policies...)
	}
	var given []arn.ARN
	for _, text := range named {
		if parsed, err := arn.Parse(text); err == nil && parsed.AccountID != "aws" && !slices.Contains(given, parsed) {
			given = append(given, parsed)
		}
	}
	return given
}

// seed makes what the configuration expects to find in the account and the cluster.
func (r *Session) seed(ctx context.Context) error {
	if err := r.checkZones(ctx); err != nil {
		return err
	}
	for _, seedSome := range []func(context.Context) error{
		r.seedLandingZone,
		r.seedIdentities, r.seedPrincipals, r.seedBucket, r.seedKeyPairs, r.seedReservations, r.seedNetwork, r.seedAttachments, r.seedLustre,
		r.seedNomadClients, r.seedCertificate, r.seedNamespaces, r.seedSecrets,
	} {
		if err := seedSome(ctx); err != nil {
			return fmt.Errorf("cannot make what the configuration takes as given: %w", err)
		}
	}
	if cluster := r.platform.Cluster; cluster != nil && cluster.ProxyURL != "" {
		r.given[cluster.ProxyURL], cluster.ProxyURL = r.Stage.Proxy.URL, r.Stage.Proxy.URL
		r.standIn("the proxy in cluster.proxyUrl, by a local one")
	}
	return nil
}

func (r *run) standIn(what string) {
	if !slices.Contains(r.standIns, what) {
		r.standIns = append(r.standIns, what)
	}
}

// isNew reports whether something is asked for for the first time. Both configurations of a change may name it.
func (r *run) isNew(what string) bool {
	_, made := r.given[what]
	r.given[what] = ""
	return !made
}

// replaceID makes a stand-in for what an id names, unless there is one, and puts the stand-in's id in its place.
func (r *Session) replaceID(id *string, create func() (*string, error)) error {
	if r.given[*id] == "" {
		made, err := create()
		if err != nil {
			return err
		}
		r.given[*id] = *made
	}
	*id = r.given[*id]
	return nil
}

// createGroup returns what makes an empty security group, in the default VPC if none is given.
func (r *Session) createGroup(ctx context.Context, name string, vpc *string) func() (*string, error) {
	return func() (*string, error) {
		out, err := r.Stage.AWS.EC2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{GroupName: &name, Description: &name, VpcId: vpc})
		if err != nil {
			return nil, err
		}
		return out.GroupId, nil
	}
}

func (r *Session) seedIdentities(ctx context.Context) error {
	return r.createIdentities(ctx, givenIdentities(r.platform)...)
}

const allowEverything = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"*","Resource":"*"}]}`

func (r *run) createIdentities(ctx context.Context, identities ...arn.ARN) error {
	const (
		trust = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["sts:AssumeRole","sts:TagSession"],"Principal":` +
			`{"AWS":"*","Service":["ec2.amazonaws.com","eks.amazonaws.com","pods.eks.amazonaws.com"]}}]}`
		nothing = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:GetCallerIdentity","Resource":"*"}]}`
	)
	api := r.Stage.AWS.IAM
	for _, given := range identities {
		if !r.isNew(given.String()) {
			continue
		}
		kind, rest, _ := strings.Cut(given.Resource, "/")
		folder, name := path.Split("/" + rest)
		if kind != "role" {
			r.standIn("your " + kind + " " + name + ", by an empty one")
			if _, err := api.CreatePolicy(ctx, &iam.CreatePolicyInput{Path: &folder, PolicyName: &name, PolicyDocument: new(nothing)}); err != nil {
				return err
			}
			continue
		}
		r.standIn("your role " + name + ", by one that is allowed everything")
		if _, err := api.CreateRole(ctx, &iam.CreateRoleInput{Path: &folder, RoleName: &name, AssumeRolePolicyDocument: new(trust)}); err != nil {
			return err
		}
		grant := &iam.PutRolePolicyInput{RoleName: &name, PolicyName: new("given"), PolicyDocument: new(allowEverything)}
		if _, err := api.PutRolePolicy(ctx, grant); err != nil {
			return err
		}
	}
	return nil
}

func (r *Session) seedBucket(ctx context.Context) error {
	state := r.platform.State.S3
	if state == nil {
		return nil
	}
	return r.createBucket(ctx, state.Bucket, cmp.Or(state.Region, r.platform.Region))
}

func (r *Session) createBucket(ctx context.Context, name, region string) error {
	if !r.isNew("bucket " + name) {
		return nil
	}
	in := &s3.CreateBucketInput{Bucket: &name}
	if region != "us-east-1" { // which S3 refuses to be told
		in.CreateBucketConfiguration = &s3types.CreateBucketConfiguration{LocationConstraint: s3types.BucketLocationConstraint(region)}
	}
	r.standIn("your bucket " + name + ", by an empty one")
	_, err := r.Stage.AWS.S3.CreateBucket(ctx, in, func(o *s3.Options) { o.Region = region })
	return err
}

func (r *Session) seedKeyPairs(ctx context.Context) error {
	names := map[string]bool{}
	for _, group := range r.platform.NodeGroups {
		names[group.KeyName] = true
	}
	delete(names, "")
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !r.isNew("key pair " + name) {
			continue
		}
		if _, err := r.Stage.AWS.EC2.CreateKeyPair(ctx, &ec2.CreateKeyPairInput{KeyName: &name}); err != nil {
			return err
		}
		r.standIn("your key pair " + name + ", by a new one")
	}
	return nil
}

// seedReservations takes the worst size that can work: room for the groups at their largest, and no more.
func (r *Session) seedReservations(context.Context) error {
	sizes := map[string]int{}
	for _, group := range r.platform.NodeGroups {
		sizes[group.CapacityReservationID] += max(group.Min, group.Max, 1)
	}
	delete(sizes, "")
	for _, id := range slices.Sorted(maps.Keys(sizes)) {
		before, _ := r.Stage.Gateway.Reserved(id)
		r.Stage.Gateway.Reserve(id, max(before, sizes[id]))
		r.standIn("your capacity reservation " + id + ", by one that is full when its groups are at their largest")
	}
	return nil
}

func (r *Session) seedNamespaces(ctx context.Context) error {
	owners := map[string]string{}
	for name, options := range r.platform.Namespaces {
		if options.Existing {
			owners[name] = "your"
		}
	}
	for _, addon := range r.platform.Resolve().AddOns {
		for _, namespace := range addon.Namespaces {
			if addon.EksName != "" {
				owners[namespace] = "an add-on's"
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(owners)) {
		_, err := r.Stage.Kubernetes.CoreV1().Namespaces().Create(ctx, &core.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
		if err == nil {
			r.standIn(owners[name] + " namespace " + name + ", by an empty one")
		} else if !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	return nil
}
