package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// scraperID is left out of the names of the operations whose paths hold it.
var scraperID = regexp.MustCompile(`\bs-[0-9a-f]{8}-[0-9a-f-]{27}$`)

// scraper is one of managed Prometheus, in the API's own form.
type scraper struct {
	ID             string            `json:"scraperId"`
	Arn            string            `json:"arn"`
	RoleArn        string            `json:"roleArn"`
	Alias          string            `json:"alias,omitempty"`
	Status         map[string]string `json:"status"`
	CreatedAt      int64             `json:"createdAt"`
	LastModifiedAt int64             `json:"lastModifiedAt"`
	Tags           map[string]string `json:"tags"`
	Configuration  json.RawMessage   `json:"scrapeConfiguration"`
	Destination    json.RawMessage   `json:"destination"`
	Source         struct {
		Eks struct {
			ClusterArn string   `json:"clusterArn"`
			SubnetIDs  []string `json:"subnetIds"`
			GroupIDs   []string `json:"securityGroupIds,omitempty"`
		} `json:"eksConfiguration"`
	} `json:"source"`
}

// scrapers are a part of managed Prometheus that moto lacks. They scrape nothing, and hold their subnets and groups as their interfaces would.
type scrapers struct {
	place awsclient.Place
	own   *dependents
	ec2   *ec2.Client
	byID  map[string]*scraper
	made  int
}

func (s *scrapers) patches() patches {
	const defaultConfiguration = "global: {scrape_interval: 30s}\nscrape_configs: [{job_name: stand-in}]\n"
	return patches{
		{"aps", "GET /scraperconfiguration"}: func(context.Context, *call) (*reply, error) {
			return replyJSON(map[string][]byte{"configuration": []byte(defaultConfiguration)})
		},
		{"aps", "POST /scrapers"}:     s.create,
		{"aps", "GET /scrapers/{id}"}: s.with(func(_ *call, one *scraper) (*reply, error) { return replyJSON(map[string]*scraper{"scraper": one}) }),
		{"aps", "PUT /scrapers/{id}"}: s.with(func(c *call, one *scraper) (*reply, error) {
			if err := json.Unmarshal(c.body, one); err != nil {
				return nil, err
			}
			return replyJSON(one)
		}),
		{"aps", "DELETE /scrapers/{id}"}: s.with(func(_ *call, one *scraper) (*reply, error) {
			delete(s.byID, one.ID)
			s.own.release("scraper " + one.ID)
			return replyJSON(one)
		}),
	}
}

func (s *scrapers) with(handle func(*call, *scraper) (*reply, error)) patch {
	return func(_ context.Context, c *call) (*reply, error) {
		if one := s.byID[path.Base(c.request.URL.Path)]; one != nil {
			return handle(c, one)
		}
		return c.refuse("ResourceNotFoundException", "Scraper not found"), nil
	}
}

func (s *scrapers) create(ctx context.Context, c *call) (*reply, error) {
	one := &scraper{Status: map[string]string{"statusCode": "ACTIVE"}, CreatedAt: time.Now().Unix(), LastModifiedAt: time.Now().Unix()}
	if err := json.Unmarshal(c.body, one); err != nil {
		return nil, err
	}
	source := one.Source.Eks
	subnets, err := s.ec2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: source.SubnetIDs})
	if err != nil {
		return c.refuse("ValidationException", err.Error()), nil
	}
	var zones []string
	for _, subnet := range subnets.Subnets {
		zones = append(zones, aws.ToString(subnet.AvailabilityZone))
	}
	if slices.Sort(zones); len(slices.Compact(zones)) < 2 {
		return c.refuse("ValidationException", "The subnets must be in at least two Availability Zones."), nil
	}
	s.made++
	one.ID = fmt.Sprintf("s-%08x-0000-4000-8000-000000000000", s.made)
	one.Arn, one.RoleArn = s.place.ARN("aps", "scraper/"+one.ID),
		fmt.Sprintf("arn:%s:iam::%s:role/aws-service-role/scraper.aps.amazonaws.com/%s", s.place.Partition(), s.place.Account, one.ID)
	s.byID[one.ID] = one
	s.own.occupy("scraper "+one.ID, slices.Concat(source.SubnetIDs, source.GroupIDs)...)
	return replyJSON(one)
}

func replyJSON[T any](result T) (*reply, error) {
	body, err := json.Marshal(result)
	return newReply(http.StatusOK, "application/json", body), err
}
