//go:build engine

package userdata

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const fakeAWS = `#!/bin/sh
case "$AWS_REGION $*" in
"eu-west-1 eks get-token --cluster-name demo --output json") echo '{"status":{"token":"secret"}}' ;;
"eu-west-1 autoscaling describe-auto-scaling-instances --instance-ids i-1 "*) echo workers ;;
"eu-west-1 autoscaling complete-lifecycle-action "*) echo "$*" >>"$COMPLETED" ;;
*) echo "unexpected: $*" >&2; exit 1 ;;
esac
`

// metadataStandIn serves an instance that is told to terminate at the third poll.
func metadataStandIn(t *testing.T, terminating *atomic.Bool) *httptest.Server {
	var polls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch key := strings.TrimPrefix(r.URL.Path, "/latest/meta-data/"); {
		case r.Method == http.MethodPut && key == "/latest/api/token":
			fmt.Fprint(w, "imds-token")
		case r.Header.Get("X-aws-ec2-metadata-token") != "imds-token":
			w.WriteHeader(http.StatusUnauthorized)
		case key != "autoscaling/target-lifecycle-state":
			fmt.Fprint(w, map[string]string{"instance-id": "i-1", "placement/region": "eu-west-1"}[key])
		case polls.Add(1) == 1:
			w.WriteHeader(http.StatusNotFound) // as just after boot
		case polls.Load() == 2:
			fmt.Fprint(w, "InService")
		default:
			terminating.Store(true)
			fmt.Fprint(w, "Terminated")
		}
	}))
	t.Cleanup(server.Close)
	return server
}

type pod struct {
	owner, phase string
	// refusals is how often a disruption budget refuses the pod's eviction.
	refusals int
}

// cluster stands in for the Kubernetes API, and records what is asked of the node and its pods.
type cluster struct {
	mutex       sync.Mutex
	terminating atomic.Bool
	broken      bool
	pods        map[string]*pod
	events      []string
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	content, _ := io.ReadAll(r.Body)
	var body struct {
		Kind     string
		Spec     struct{ Unschedulable bool }
		Metadata struct {
			Name   string
			Labels map[string]string
		}
	}
	_ = json.Unmarshal(content, &body) // a faulty body matches no case below
	switch request := r.Method + " " + r.URL.RequestURI(); {
	case !c.terminating.Load():
		c.events = append(c.events, "too early: "+request)
	case c.broken || r.Header.Get("Authorization") != "Bearer secret":
		w.WriteHeader(http.StatusUnauthorized)
	case request == "POST /apis/authentication.k8s.io/v1/selfsubjectreviews" && body.Kind == "SelfSubjectReview":
		fmt.Fprint(w, `{"status":{"userInfo":{"username":"system:node:n1"}}}`)
	case request == "PATCH /api/v1/nodes/n1" && r.Header.Get("Content-Type") == "application/merge-patch+json" &&
		body.Spec.Unschedulable && body.Metadata.Labels["node.kubernetes.io/exclude-from-external-load-balancers"] == "true":
		c.events = append(c.events, "cordon")
	case request == "GET /api/v1/pods?fieldSelector=spec.nodeName%3Dn1":
		c.list(w)
	case request == "POST /api/v1/namespaces/apps/pods/"+body.Metadata.Name+"/eviction" && body.Kind == "Eviction":
		c.evict(w, body.Metadata.Name)
	default:
		c.events = append(c.events, "unexpected: "+request)
		w.WriteHeader(http.StatusBadRequest)
	}
}

func (c *cluster) list(w io.Writer) {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(c.pods)) {
		owners := ""
		if owner := c.pods[name].owner; owner != "" {
			owners = fmt.Sprintf(`,"ownerReferences":[{"kind":%q}]`, owner)
		}
		items = append(items, fmt.Sprintf(`{"metadata":{"namespace":"apps","name":%q%s},"status":{"phase":%q}}`, name, owners, c.pods[name].phase))
	}
	fmt.Fprintf(w, `{"items":[%s]}`, strings.Join(items, ","))
}

func (c *cluster) evict(w http.ResponseWriter, name string) {
	if pod := c.pods[name]; pod.refusals > 0 {
		pod.refusals--
		c.events = append(c.events, "refuse "+name)
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	delete(c.pods, name)
	c.events = append(c.events, "evict "+name)
	w.WriteHeader(http.StatusCreated)
}

// watch runs the script as it is in user data, and returns the calls that completed the hook.
func (c *cluster) watch(t *testing.T, drainSeconds string) string {
	t.Helper()
	for _, program := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatal(err)
		}
	}
	api := httptest.NewTLSServer(c)
	defer api.Close()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"aws":    fakeAWS,
		"ca.crt": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw})),
		"drain":  renderedParts(t, Node{Join: &Join{ClusterName: "demo", Endpoint: api.URL}, DrainsItself: true})[1].body,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // only ends a script that hangs
	defer cancel()
	// Without the argument it would install itself, and without the endpoint it would ask the real metadata service.
	script := exec.CommandContext(ctx, "bash", filepath.Join(dir, "drain"), "watch")
	script.Env = []string{
		"AWS_EC2_METADATA_SERVICE_ENDPOINT=" + metadataStandIn(t, &c.terminating).URL, "AWS_EC2_METADATA_DISABLED=true",
		"PATH=" + dir + ":" + os.Getenv("PATH"), "HOME=" + dir, "CA_FILE=" + filepath.Join(dir, "ca.crt"),
		"COMPLETED=" + filepath.Join(dir, "completed"), "POLL_SECONDS=0", "DRAIN_SECONDS=" + drainSeconds,
	}
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	completed, err := os.ReadFile(filepath.Join(dir, "completed"))
	if err != nil {
		t.Fatal(err)
	}
	return string(completed)
}

func TestDrain(t *testing.T) {
	for name, test := range map[string]struct {
		cluster      *cluster
		drainSeconds string
		want         []string
	}{
		"evicts only what can move": {&cluster{pods: map[string]*pod{
			"bare": {phase: "Pending"}, "web": {owner: "ReplicaSet", phase: "Running"},
			"agent": {owner: "DaemonSet", phase: "Running"}, "static": {owner: "Node", phase: "Running"},
			"done": {owner: "Job", phase: "Succeeded"}, "failed": {owner: "Job", phase: "Failed"},
		}}, "570", []string{"cordon", "evict bare", "evict web", "cordon"}},
		"waits for a disruption budget": {
			&cluster{pods: map[string]*pod{"db": {refusals: 2}, "web": {}}}, "570",
			[]string{"cordon", "refuse db", "evict web", "cordon", "refuse db", "cordon", "evict db", "cordon"},
		},
		"gives up at the deadline":    {&cluster{pods: map[string]*pod{"db": {refusals: 9}}}, "0", []string{"cordon", "refuse db"}},
		"lets go if the API shuts it": {&cluster{broken: true}, "0", nil},
	} {
		t.Run(name, func(t *testing.T) {
			const want = "autoscaling complete-lifecycle-action --auto-scaling-group-name workers --instance-id i-1 --lifecycle-hook-name drain --lifecycle-action-result CONTINUE\n"
			if got := test.cluster.watch(t, test.drainSeconds); got != want {
				t.Errorf("the hook was completed with %q", got)
			}
			if diff := cmp.Diff(test.want, test.cluster.events); diff != "" {
				t.Error(diff)
			}
		})
	}
}
