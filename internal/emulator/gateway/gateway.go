// Package gateway is the AWS endpoint of a rehearsal. It passes calls on to
// moto, and itself answers or mends only those that moto lacks or gets wrong.
package gateway

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/gateway/model"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Options say what a gateway stands in front of.
type Options struct {
	// Place has the region of New's gateway. Any other is served too.
	Place awsclient.Place
	// URL is where the gateway is served. EKS calls the other services there.
	URL     string
	MotoURL string
	// APIServers gives each new EKS cluster its endpoint.
	APIServers eks.APIServers
	// Models is botocore's data folder, against which requests are checked.
	Models fs.FS
	// Log gets a line for each call.
	Log io.Writer
}

// Gateway is an http.Handler for AWS_ENDPOINT_URL. It holds one region's records, and passes on the calls for another.
type Gateway struct {
	*accountWide

	place   awsclient.Place
	eks     *eks.Service
	patches patches
	// self calls the gateway as any client would.
	self      *awsclient.Clients
	lustre    *lustre
	refreshes refreshes
	plane     atomic.Pointer[DataPlane]
}

// accountWide is what the regions share.
type accountWide struct {
	// Unjudged counts what the gateway and the data plane accept without a verdict.
	Unjudged *unjudged.Ledger
	// Activity notes each call that may change something.
	Activity Activity

	options       Options
	moto          moto
	keys          *keyring
	models        *model.Models
	globalPatches patches
	pace          *pace
	log           *log.Logger

	guardrails guardrails
	blockages  *blockages
	images     *images
	hooks      atomic.Pointer[LifecycleHooks]
	agents     atomic.Pointer[Agents]
	// restriction is nil while the account's users may do anything.
	restriction atomic.Pointer[rights.Role]
	// reservations holds the size of each capacity reservation, and withdrawn each absence of an endpoint service from a zone.
	reservations, withdrawn sync.Map
	// launchesFail is set by FailFirstLaunches.
	launchesFail atomic.Bool

	regionsMu sync.Mutex
	regions   map[string]*Gateway

	// mu lets one call at a time reach moto, which is not safe for threads, and the patches' own records.
	mu sync.Mutex
}

// operation names an API call by the service's signing name and the action.
type operation struct{ service, action string }

// A patch answers one operation, with or without asking moto.
type patch func(ctx context.Context, c *call) (*reply, error)

type patches map[operation]patch

func joined(all ...patches) patches {
	whole := patches{}
	for _, more := range all {
		maps.Copy(whole, more)
	}
	return whole
}

// New returns a gateway. To mend another call, give it a file with a patch function, and list that in newRegion or, if its records are the whole account's, here.
func New(options Options) *Gateway {
	m := moto{url: options.MotoURL, client: &http.Client{Transport: &http.Transport{DisableCompression: true}}}
	ledger := &unjudged.Ledger{}
	a := &accountWide{
		Unjudged: ledger,

		options: options,
		moto:    m,
		keys:    &keyring{place: options.Place, keys: map[string]key{}},
		models:  model.New(options.Models, ledger),
		pace:    &pace{byCall: map[fingerprint]*rate.Limiter{}},
		log:     log.New(options.Log, "", log.Ltime|log.Lmicroseconds),

		images:    &images{},
		blockages: &blockages{byID: map[string]*blockage{}},
	}
	a.globalPatches = joined(
		a.keys.patches(m),
		newerPolicyPatches(m, options.Place),
		policyPartitionPatches(m, options.Place),
		bucketPolicyPatches(),
		publicRegistryPatches(),
		pricingPatches(),
		identityCenterPatches(m, options.Place.Account),
	)
	home := a.newRegion(options.Place.Region)
	a.regions = map[string]*Gateway{options.Place.Region: home}
	return home
}

func (a *accountWide) newRegion(region string) *Gateway {
	m, ledger, place := a.moto, a.Unjudged, a.options.Place
	place.Region = region
	direct, own := awsclient.Local(m.url, region), &dependents{byName: map[string][]string{}}
	g := &Gateway{accountWide: a, place: place, self: awsclient.Local(a.options.URL, region), lustre: newLustre(place, own, direct.EC2)}
	g.eks = eks.New(place, a.options.APIServers, account{g.self, g, own}, ledger)
	g.patches = joined(
		a.globalPatches,
		imageParameterPatches(m, place, g.images, ledger),
		imageSearchPatches(m, g.images, ledger),
		endpointServicePatches(m, &g.withdrawn),
		endpointZonePatches(m, direct.EC2, &g.withdrawn, ledger),
		endpointRoutePatches(m, direct.EC2),
		securityGroupRulePatches(m),
		networkInterfacePatches(m, direct.EC2),
		inUsePatches(resourceLister{m, direct.EC2, direct.AutoScaling, region}, own, g.blockages),
		launchTemplatePatches(m),
		natGatewayPatches(m),
		subnetPatches(m),
		placementGroupPatches(place),
		autoScalingPatches(m),
		activityPatches(m, &g.launchesFail),
		g.refreshes.patches(),
		bucketTagPatches(m, direct.S3),
		g.lustre.patches(),
		cloudFormationPatches(m, hyperPodPatches(place), ledger),
		efsPatches(m),
		(&scrapers{place: place, own: own, ec2: direct.EC2, byID: map[string]*scraper{}}).patches(),
		cacheRulePatches(place.Account),
		associationPatches(m),
		g.commandPatches(),
		lifecycleActionPatches(direct.AutoScaling),
	)
	return g
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c, err := readCall(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if g.pace.wait(r.Context(), c) != nil {
		return // the caller has gone
	}
	if !readOnlyAction.MatchString(c.action) {
		g.Activity.Note()
	}
	answer := g.regionOf(c).answer(r.Context(), c)
	if answer.ok() {
		g.log.Printf("%s %s: %d", c.service, c.action, answer.status)
	} else {
		g.log.Printf("%s %s: %d %s", c.service, c.action, answer.status, bytes.Join(bytes.Fields(answer.body), []byte(" ")))
	}
	answer.write(w, r.Method)
}

func (g *Gateway) answer(ctx context.Context, c *call) *reply {
	if refused := g.models.Check(model.Request{Service: c.service, HTTP: c.request, Body: c.body}); refused != nil {
		return c.refuse(refused.Code, refused.Message)
	}
	if denied := g.denial(c); denied != nil {
		return denied
	}
	if c.service == "eks" {
		recorder := httptest.NewRecorder()
		c.request.Body = io.NopCloser(bytes.NewReader(c.body))
		caller, _ := g.keys.find(c.keyID)
		c.request.Header.Set(eks.CallerHeader, caller.principal)
		g.eks.ServeHTTP(recorder, c.request)
		return &reply{status: recorder.Code, header: recorder.Header(), body: recorder.Body.Bytes()}
	}
	ctx = context.WithoutCancel(ctx)
	switch c.operation {
	case operation{"autoscaling", "StartInstanceRefresh"}:
		return g.startRefresh(ctx, c)
	case operation{"autoscaling", "UpdateAutoScalingGroup"}:
		g.noteLaunches(ctx, c.form.Get("AutoScalingGroupName"))
	}
	if plane := g.plane.Load(); plane != nil && c.request.Header.Get(invokedByEKS) == "" {
		return g.withMachines(ctx, c, *plane)
	}
	return g.patched(ctx, c)
}

func (g *Gateway) patched(ctx context.Context, c *call) *reply {
	handle, patched := g.patches[c.operation]
	if !patched {
		handle = g.moto.forward
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	answer, err := handle(ctx, c)
	if err != nil {
		return c.cannotAnswer(err)
	}
	return answer
}
