package adopt

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func TestAnEntryThatTheProviderDoesNotKnowIsLeft(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"accessEntry": {"type": "HYPERPOD_LINUX"}}`)
	}))
	defer server.Close()
	r := smallest()
	r.Cluster, r.aws = "007", awsclient.Local(server.URL, "us-west-2")
	if err := r.readAccessEntry(t.Context(), "arn:aws:iam::012345678901:role/hyperpod"); err != nil {
		t.Fatal(err)
	}
	entries := load(t, r).Resolve().Stack(stackgraph.Cluster).Imports.Of("aws_eks_access_entry")
	if len(entries) > 0 || !strings.Contains(strings.Join(r.Notes, ""), "does not know its type, HYPERPOD_LINUX") {
		t.Errorf("it imports %v, and notes %q", entries, r.Notes)
	}
}
