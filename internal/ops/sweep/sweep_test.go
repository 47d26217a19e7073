package sweep

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/smithy-go"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

func TestAnAttachedInterfaceIsTriedAgain(t *testing.T) {
	for message, want := range map[string]bool{"Network interface 'eni-1' is currently in use.": true, "Invalid id: eni": false} {
		if got := isBusy(&smithy.GenericAPIError{Code: "InvalidParameterValue", Message: message}); got != want {
			t.Errorf("%s: busy is %t", message, got)
		}
	}
}

func TestItAsksForWhatTheAccountHides(t *testing.T) {
	asked := map[string]string{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		action := r.FormValue("Action")
		asked[action] = r.FormValue("IncludeManagedResources")
		fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult/></%[1]sResponse>", action)
	}))
	defer server.Close()
	s := &Sweeper{Target: target, AWS: awsclient.Local(server.URL, "us-west-2")}
	if _, err := s.survey(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := s.data(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, action := range []string{"DescribeInstances", "DescribeNetworkInterfaces", "DescribeVolumes"} {
		if asked[action] != "true" {
			t.Errorf("%s leaves out managed resources", action)
		}
	}
}
