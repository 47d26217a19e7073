//go:build engine

package apigate

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const fakeAWS = `#!/bin/sh
printf '%s\n' "$@" >"$HOME/arguments"
[ -z "$AWS_FAILURE" ] || { echo "$AWS_FAILURE" >&2; exit 255; }
echo secret
`

type answer struct {
	status int
	body   string
}

var (
	allowed      = answer{http.StatusCreated, "{\n  \"status\": {\n    \"allowed\": true\n  }\n}"}
	denied       = answer{http.StatusCreated, `{"status":{"allowed":false}}`}
	unauthorized = answer{http.StatusUnauthorized, `{"kind":"Status"}`}
)

// api gives the answers in turn, and then repeats the last.
func api(t *testing.T, answers ...answer) (*httptest.Server, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review struct{ Kind string }
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Kind != "SelfSubjectAccessReview" ||
			r.Method != http.MethodPost || r.URL.Path != "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews" ||
			r.Header.Get("Authorization") != "Bearer secret" {
			t.Errorf("unexpected %s %s of %+v with %v (%v)", r.Method, r.URL, review, r.Header, err)
		}
		answer := answers[min(int(requests.Add(1)), len(answers))-1]
		w.WriteHeader(answer.status)
		fmt.Fprint(w, answer.body)
	}))
	t.Cleanup(server.Close)
	return server, &requests
}

type result struct {
	passed               bool
	output, awsArguments string
}

// wait runs the gate as local-exec does; later settings win.
func wait(t *testing.T, server *httptest.Server, settings ...string) result {
	t.Helper()
	home, temporary := t.TempDir(), t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "aws"), []byte(fakeAWS), 0o700); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // only ends a script that hangs
	defer cancel()
	gate := exec.CommandContext(ctx, "/bin/sh", "-c", Command)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	gate.Env = append([]string{
		ScriptVariable + "=" + Script, "PATH=" + home + ":" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + temporary,
		"CLUSTER_NAME=demo", "CLUSTER_REGION=eu-west-1", "CLUSTER_ENDPOINT=" + server.URL,
		"CLUSTER_CA=" + base64.StdEncoding.EncodeToString(authority), "CLUSTER_PROXY=", "CALLER_PROFILE=", "CALLER_ROLE=",
		"WAIT_SECONDS=0", "POLL_SECONDS=0", "AWS_EC2_METADATA_DISABLED=true",
	}, settings...)
	output, err := gate.CombinedOutput()
	if left, _ := os.ReadDir(temporary); len(left) > 0 || strings.Contains(string(output), "secret") {
		t.Errorf("the gate left %v behind, or showed its token: %s", left, output)
	}
	arguments, _ := os.ReadFile(filepath.Join(home, "arguments")) // absent if aws never ran
	return result{err == nil, string(output), string(arguments)}
}

func TestAdmitted(t *testing.T) {
	server, _ := api(t, allowed)
	want := result{true, "", "eks\nget-token\n--cluster-name\ndemo\n--region\neu-west-1\n--query\nstatus.token\n--output\ntext\n"}
	if got := wait(t, server); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestAdmittedOnceTheEntryIsInForce(t *testing.T) {
	server, requests := api(t, unauthorized, unauthorized, unauthorized, denied, allowed)
	got := wait(t, server, "WAIT_SECONDS=600")
	if !got.passed || requests.Load() != 5 || strings.Count(got.output, "Waiting, as") != 2 {
		t.Errorf("want 5 requests and each reason once, got %d and %+v", requests.Load(), got)
	}
}

func TestSaysWhyItFails(t *testing.T) {
	for name, test := range map[string]struct {
		answer   answer
		settings []string
		want     string
	}{
		"no access entry": {unauthorized, nil, "Cluster demo: after 0 seconds, the API does not admit you"},
		"no policy":       {denied, nil, "the API knows you, but allows you nothing"},
		"a failing API":   {answer{http.StatusServiceUnavailable, "etcd is down"}, nil, "answers with an error: etcd is down"},
		"no credentials":  {allowed, []string{"AWS_FAILURE=Token has expired"}, "`aws eks get-token` failed: Token has expired"},
		"a garbled CA":    {allowed, []string{"CLUSTER_CA=!"}, "is not base64"},
	} {
		t.Run(name, func(t *testing.T) {
			server, _ := api(t, test.answer)
			if got := wait(t, server, test.settings...); got.passed || !strings.Contains(got.output, test.want) {
				t.Errorf("got %+v, want %q", got, test.want)
			}
		})
	}
}

func TestClosedPort(t *testing.T) {
	server, _ := api(t, allowed)
	server.Close()
	if got := wait(t, server); got.passed || !strings.Contains(got.output, server.URL+" does not answer: curl: (7)") {
		t.Errorf("got %+v", got)
	}
}

func TestProfileAndRoleStayOneArgumentEach(t *testing.T) {
	const profile, role = `it's "my" $HOME * profile`, "arn:aws:iam::111122223333:role/a b"
	server, _ := api(t, allowed)
	got := wait(t, server, "CALLER_PROFILE="+profile, "CALLER_ROLE="+role)
	if !got.passed || !strings.HasSuffix(got.awsArguments, "\n--profile\n"+profile+"\n--role-arn\n"+role+"\n") {
		t.Errorf("got %+v", got)
	}
}

func TestChoosesTheProxyAsClientGoDoes(t *testing.T) {
	var proxied atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		proxied.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	server, _ := api(t, allowed)
	if got := wait(t, server, "HTTPS_PROXY="+proxy.URL); !got.passed || proxied.Load() != 0 {
		t.Errorf("loopback must not go through the environment's proxy: %+v", got)
	}
	if got := wait(t, server, "CLUSTER_PROXY="+proxy.URL, "NO_PROXY=*"); got.passed || proxied.Load() != 1 {
		t.Errorf("the cluster's proxy must be used despite NO_PROXY: %+v", got)
	}
}
