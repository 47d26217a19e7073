package protection_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/drydock/drydock/internal/ops/protection"
)

// serve gives the replies in turn, and notes the requests.
func serve(t *testing.T, replies ...string) (url *string, requests *strings.Builder) {
	requests = &strings.Builder{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short one fails the test
		fmt.Fprintf(requests, "%s %s\n", r.Method, body)
		if len(replies) == 0 {
			http.Error(w, "one request too many", http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, replies[0])
		replies = replies[1:]
	}))
	t.Cleanup(server.Close)
	return &server.URL, requests
}

func TestLiftFromCluster(t *testing.T) {
	const protected = `{"cluster": {"deletionProtection": true}}`
	for _, c := range []struct {
		replies []string
		fails   bool
	}{
		{[]string{`{"cluster": {"deletionProtection": false}}`}, false},
		{[]string{protected, `{"update": {"id": "u", "status": "Successful"}}`}, false},
		{[]string{protected, `{"update": {"id": "u", "status": "Failed"}}`}, true},
	} {
		url, requests := serve(t, c.replies...)
		err := protection.LiftFromCluster(t.Context(), eks.New(eks.Options{BaseEndpoint: url, Region: "us-west-2"}), "demo")
		if (err != nil) != c.fails || strings.Contains(requests.String(), `"deletionProtection":false`) != (len(c.replies) > 1) {
			t.Errorf("%v: %v after\n%s", c.replies, err, requests)
		}
	}
}

func TestEmptyBucket(t *testing.T) {
	const listed = `<ListVersionsResult><Version><Key>a</Key><VersionId>old</VersionId></Version>` +
		`<DeleteMarker><Key>a</Key><VersionId>marker</VersionId></DeleteMarker></ListVersionsResult>`
	empty := func(replies ...string) (string, error) {
		url, requests := serve(t, replies...)
		err := protection.EmptyBucket(t.Context(), s3.New(s3.Options{BaseEndpoint: url, Region: "us-west-2", UsePathStyle: true}), "ours")
		return requests.String(), err
	}
	requests, err := empty(listed, "<DeleteResult/>", listed, "<DeleteResult/>", "<ListVersionsResult/>")
	if err != nil || strings.Count(requests, ">old<") != 2 || strings.Count(requests, ">marker<") != 2 {
		t.Errorf("%v after\n%s", err, requests)
	}
	if _, err := empty(listed, "<DeleteResult><Error><Key>a</Key><Message>locked</Message></Error></DeleteResult>"); fmt.Sprint(err) != "S3 keeps a: locked" {
		t.Errorf("got %v", err)
	}
}
