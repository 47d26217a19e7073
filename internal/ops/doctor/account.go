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
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

type account struct {
	*Report
	*awsclient.Clients
	quotas   *servicequotas.Client
	platform *config.Platform
	demands  []demand
}

// Account checks a configuration against the account that the clients reach.
func (r *Report) Account(ctx context.Context, clients *awsclient.Clients, platform *config.Platform) {
	o := clients.STS.Options()
	a := account{r, clients, servicequotas.New(servicequotas.Options{
		Region: o.Region, Credentials: o.Credentials, BaseEndpoint: o.BaseEndpoint, HTTPClient: o.HTTPClient, Retryer: o.Retryer,
	}), platform, demandsOf(platform)}
	a.checkIdentity(ctx)
	if names := a.checkZones(ctx); names != nil {
		a.checkOfferings(ctx, names)
	}
	a.checkQuotas(ctx)
	a.checkEndpoints(ctx)
	a.checkAddons(ctx)
	a.checkKeyPairs(ctx)
	a.checkStateBucket(ctx)
	a.checkRepositories(ctx)
}

func (a account) checkIdentity(ctx context.Context) {
	caller, err := a.STS.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if a.unread("identity", "sts:GetCallerIdentity", err) {
		return
	}
	switch id, arn := aws.ToString(caller.Account), aws.ToString(caller.Arn); a.platform.Account {
	case "":
		a.Say(Doubt, "identity", "%s; set `account: \"%s\"`, so that no other account can be touched", arn, id)
	case id:
		a.Say(Fine, "identity", "%s", arn)
	default:
		a.Say(Failed, "identity", "%s is not in account %s; sign in to that account, or name its profile", arn, a.platform.Account)
	}
}

// checkZones returns the name of each configured zone that exists.
func (a account) checkZones(ctx context.Context) map[string]string {
	listed, err := a.EC2.DescribeAvailabilityZones(ctx, &ec2.DescribeAvailabilityZonesInput{})
	if a.unread("zones", "ec2:DescribeAvailabilityZones", err) {
		return nil
	}
	var offered, controlPlane []string
	for _, zone := range listed.AvailabilityZones {
		offered = append(offered, aws.ToString(zone.ZoneName)+" ("+aws.ToString(zone.ZoneId)+")")
	}
	if a.platform.Cluster != nil {
		controlPlane = a.platform.Cluster.WithDefaults(a.platform.Resolve().Vpc).Zones
	}
	names := map[string]string{}
	for _, wanted := range a.platform.Network.Zones {
		i := slices.IndexFunc(listed.AvailabilityZones, func(zone ec2types.AvailabilityZone) bool {
			return aws.ToString(zone.ZoneName) == wanted || aws.ToString(zone.ZoneId) == wanted
		})
		if i < 0 {
			a.Say(Failed, "zone "+wanted, "the account has no such zone; choose from %s", strings.Join(offered, ", "))
			continue
		}
		names[wanted] = aws.ToString(listed.AvailabilityZones[i].ZoneName)
		if id := aws.ToString(listed.AvailabilityZones[i].ZoneId); eksfacts.BarsControlPlane(id) && slices.Contains(controlPlane, wanted) {
			a.Say(Failed, "zone "+wanted, "in this account it is %s, where EKS puts no control plane; leave it out of cluster.zones", id)
		} else {
			a.Say(Fine, "zone "+wanted, "%s", offered[i])
		}
	}
	return names
}

func (a account) checkOfferings(ctx context.Context, zoneNames map[string]string) {
	for _, d := range a.demands {
		offered := map[[2]string]bool{}
		pages := ec2.NewDescribeInstanceTypeOfferingsPaginator(a.EC2, &ec2.DescribeInstanceTypeOfferingsInput{
			LocationType: ec2types.LocationTypeAvailabilityZone, Filters: []ec2types.Filter{{Name: new("instance-type"), Values: d.types}},
		})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if a.unread("instance types", "ec2:DescribeInstanceTypeOfferings", err) {
				return
			}
			for _, offer := range page.InstanceTypeOfferings {
				offered[[2]string{string(offer.InstanceType), aws.ToString(offer.Location)}] = true
			}
		}
		status := Fine
		var missing []string
		for _, zone := range slices.DeleteFunc(slices.Clone(d.zones), func(zone string) bool { return zoneNames[zone] == "" }) {
			lacking := slices.DeleteFunc(slices.Clone(d.types), func(name string) bool { return offered[[2]string{name, zoneNames[zone]}] })
			if len(lacking) > 0 {
				missing = append(missing, strings.Join(lacking, " or ")+" in "+zone)
			}
			if len(lacking) == len(d.types) {
				status = Failed
			}
		}
		if len(missing) == 0 {
			a.Say(Fine, d.path, "its zones offer %s", strings.Join(d.types, ", "))
			continue
		}
		if status == Fine || d.sageMaker {
			status = Doubt
		}
		a.Say(status, d.path, "AWS offers no %s; choose another type, or give the group other zones", strings.Join(missing, ", and no "))
	}
}

func (a account) checkKeyPairs(ctx context.Context) {
	wanted := map[string]bool{}
	for _, d := range a.demands {
		wanted[d.keyName] = true
	}
	if delete(wanted, ""); len(wanted) == 0 {
		return
	}
	listed, err := a.EC2.DescribeKeyPairs(ctx, &ec2.DescribeKeyPairsInput{})
	if a.unread("key pairs", "ec2:DescribeKeyPairs", err) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if slices.ContainsFunc(listed.KeyPairs, func(pair ec2types.KeyPairInfo) bool { return aws.ToString(pair.KeyName) == name }) {
			a.Say(Fine, "key pair "+name, "exists")
		} else {
			a.Say(Failed, "key pair "+name, "is not in %s; import it there, or remove keyName and connect through SSM", a.platform.Region)
		}
	}
}

func (a account) checkStateBucket(ctx context.Context) {
	state := a.platform.State.S3
	if state == nil {
		a.Say(Doubt, "state", "it is kept in .state/ alone; back that up, or set state.s3 before the first deploy")
		return
	}
	subject, region := "state bucket "+state.Bucket, cmp.Or(state.Region, a.platform.Region)
	if state.AssumeRole != "" {
		var err error
		if a.Clients, _, err = awsclient.Connect(ctx, awsclient.Login{
			Region: region, Profile: a.platform.Profile, Role: state.AssumeRole, ExternalID: state.ExternalID, SessionName: state.SessionName,
		}); err != nil {
			a.Say(Failed, subject, "state.s3.assumeRole: %v", err)
			return
		}
	}
	inRegion := func(o *s3.Options) { o.Region = region }
	_, err := a.S3.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &state.Bucket}, inRegion)
	if answer, answered := errors.AsType[*smithyhttp.ResponseError](err); answered {
		switch answer.HTTPStatusCode() {
		case http.StatusNotFound:
			a.Say(Failed, subject, "does not exist; create it, with versioning")
			return
		case http.StatusMovedPermanently:
			a.Say(Failed, subject, "is not in %s; set state.s3.region to %s", region, answer.Response.Header.Get("X-Amz-Bucket-Region"))
			return
		case http.StatusForbidden:
			a.Say(Failed, subject, "is closed to you, or is another account's; Terraform needs s3:ListBucket on it")
			return
		}
	}
	if a.unread(subject, "s3:ListBucket", err) {
		return
	}
	versioning, err := a.S3.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: &state.Bucket}, inRegion)
	switch {
	case a.unread(subject, "s3:GetBucketVersioning", err):
	case versioning.Status == s3types.BucketVersioningStatusEnabled:
		a.Say(Fine, subject, "exists, with versioning")
	default:
		a.Say(Doubt, subject, "has no versioning, so a damaged state could not be restored; turn it on")
	}
}
