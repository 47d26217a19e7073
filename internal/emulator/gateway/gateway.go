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
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Options say what a gateway stands in front of.
type Options struct {
	Place awsclient.Place
	// URL is where the gateway is served. EKS calls the other services there.
	URL     string
	MotoURL string
	// APIServer is what EKS clusters report as their endpoint.
	APIServer eks.APIServer
	// Models is botocore's data folder, against which requests are checked.
	Models fs.FS
	// Log gets a line for each call.
	Log io.Writer
}

// Gateway is an http.Handler for AWS_ENDPOINT_URL.
type Gateway struct {
	// Unjudged counts what the gateway and the data plane accept without a verdict.
	Unjudged *unjudged.Ledger

	place   awsclient.Place
	moto    moto
	eks     *eks.Service
	keys    *keyring
	models  *model.Models
	patches patches
	pace    *pace
	log     *log.Logger

	// self calls the gateway as any client would.
	self      *awsclient.Clients
	blockages *blockages
	images    *images
	lustre    *lustre
	refreshes refreshes
	plane     atomic.Pointer[DataPlane]
	hooks     atomic.Pointer[LifecycleHooks]
	// reservations holds the size of each capacity reservation, and withdrawn each absence of an endpoint service from a zone.
	reservations, withdrawn sync.Map
	// launchesFail is set by FailFirstLaunches.
	launchesFail atomic.Bool

	// mu lets one call at a time reach moto, which is not safe for threads, and the patches' own records.
	mu sync.Mutex
}

// operation names an API call by the service's signing name and the action.
type operation struct{ service, action string }

// A patch answers one operation, with or without asking moto.
type patch func(ctx context.Context, c *call) (*reply, error)

type patches map[operation]patch

// New returns a gateway. To mend another call, give it a file with a patch function and list that here.
func New(options Options) *Gateway {
	m := moto{url: options.MotoURL, client: &http.Client{Transport: &http.Transport{DisableCompression: true}}}
	self, direct := awsclient.Local(options.URL, options.Place.Region), awsclient.Local(options.MotoURL, options.Place.Region)
	own := &dependents{byName: map[string][]string{}}
	ledger := &unjudged.Ledger{}
	g := &Gateway{
		Unjudged: ledger,

		moto:    m,
		place:   options.Place,
		keys:    &keyring{place: options.Place, keys: map[string]key{}},
		models:  model.New(options.Models, ledger),
		patches: patches{},
		pace:    &pace{byCall: map[fingerprint]*rate.Limiter{}},
		log:     log.New(options.Log, "", log.Ltime|log.Lmicroseconds),

		self:      self,
		images:    &images{},
		lustre:    newLustre(options.Place, own, direct.EC2),
		blockages: &blockages{byID: map[string]*blockage{}},
	}
	g.eks = eks.New(options.Place, options.APIServer, account{self, g, own}, ledger)
	for _, more := range []patches{
		g.keys.patches(m),
		imageParameterPatches(m, options.Place, g.images),
		newerPolicyPatches(m, options.Place),
		policyPartitionPatches(m, options.Place),
		endpointServicePatches(m, &g.withdrawn),
		endpointZonePatches(m, direct.EC2, &g.withdrawn, ledger),
		endpointRoutePatches(m, direct.EC2),
		securityGroupRulePatches(m),
		networkInterfacePatches(m, direct.EC2),
		inUsePatches(resourceLister{m, direct.EC2, direct.AutoScaling, options.Place.Region}, own, g.blockages),
		launchTemplatePatches(m),
		natGatewayPatches(m),
		placementGroupPatches(options.Place),
		autoScalingPatches(m),
		activityPatches(m, &g.launchesFail),
		g.refreshes.patches(),
		bucketPolicyPatches(),
		bucketTagPatches(m, direct.S3),
		g.lustre.patches(),
		hyperPodPatches(options.Place),
		efsPatches(m),
		associationPatches(m),
		lifecycleActionPatches(direct.AutoScaling),
	} {
		maps.Copy(g.patches, more)
	}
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
	answer := g.answer(r.Context(), c)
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
