package stage

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestEnvironmentKeepsNothingThatLeadsElsewhere(t *testing.T) {
	outer := []string{"PATH=/bin"}
	for _, name := range []string{
		"AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_CONFIG_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI",
		"KUBECONFIG", "KUBE_CONFIG_PATH", "KUBERNETES_SERVICE_HOST", "HELM_KUBEAPISERVER", "TF_DATA_DIR", "TF_WORKSPACE", "CDKTF_OUTPUT",
		"HTTPS_PROXY", "all_proxy", "NO_PROXY", "HOME", "XDG_CONFIG_HOME", "PATHS",
	} {
		outer = append(outer, name+"=theirs")
	}
	s := &Stage{Options: Options{Dir: "/work"}, Proxy: &Proxy{URL: "http://proxy"}}
	env := s.environment(outer, "http://gateway")
	for _, entry := range env {
		if strings.HasSuffix(entry, "=theirs") {
			t.Errorf("%s is inherited", entry)
		}
	}
	for _, want := range []string{"PATH=/bin", "HOME=/work/home", "AWS_ENDPOINT_URL=http://gateway", "AWS_EC2_METADATA_DISABLED=true", "https_proxy=http://proxy"} {
		if !slices.Contains(env, want) {
			t.Errorf("%v lacks %s", env, want)
		}
	}
}

func TestWrapperGivesOnlyTheStagesEnvironment(t *testing.T) {
	t.Setenv("AWS_PROFILE", "theirs")
	const awkward = `it's "$HOME" \n`
	s := &Stage{Options: Options{Dir: t.TempDir()}, Env: []string{"OURS=" + awkward}}
	with, err := s.WriteWrapper("EXTRA=1")
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(with, "/bin/sh", "-c", `printf '%s|%s|%s' "$OURS" "$EXTRA" "$AWS_PROFILE"`).Output()
	if want := awkward + "|1|"; err != nil || string(out) != want {
		t.Errorf("it printed %s (%v), not %s", out, err, want)
	}
}

func TestProxyReachesOnlyTheAPIServer(t *testing.T) {
	hello := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") })
	apiServer, other := httptest.NewTLSServer(hello), httptest.NewTLSServer(hello)
	defer apiServer.Close()
	defer other.Close()
	proxy := &Proxy{}
	proxy.apiServers.Store(apiServer.Listener.Addr().String(), true)
	front := httptest.NewServer(proxy)
	defer front.Close()
	client := apiServer.Client()
	client.Transport.(*http.Transport).Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(front.URL) }

	for server, allowed := range map[*httptest.Server]bool{apiServer: true, other: false} {
		response, err := client.Get(server.URL)
		if err == nil {
			response.Body.Close()
		}
		if (err == nil) != allowed {
			t.Errorf("with allowed %v the error is %v", allowed, err)
		}
	}
	if got, want := proxy.Refused(), []string{other.Listener.Addr().String()}; !slices.Equal(got, want) {
		t.Errorf("it noted %v, not %v", got, want)
	}
}
