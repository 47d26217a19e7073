package refreshwait_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/drydock/drydock/internal/ops/refreshwait"
)

func TestTheWaitEndsAsTheRefreshDoes(t *testing.T) {
	for name, c := range map[string]struct {
		statuses               []string
		instanceVersion, fails string
	}{
		"in the end it succeeds":  {statuses: []string{"Pending", "InProgress", "Successful"}},
		"it leaves an old server": {[]string{"InProgress", "Failed"}, "1", "start-instance-refresh"},
		"mended since":            {[]string{"Cancelled"}, "2", ""},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			action, result := r.FormValue("Action"), "<AutoScalingGroups><member><LaunchTemplate><Version>2</Version></LaunchTemplate><Instances><member>"+
				"<LaunchTemplate><Version>"+c.instanceVersion+"</Version></LaunchTemplate></member></Instances></member></AutoScalingGroups>"
			if action == "DescribeInstanceRefreshes" {
				result, c.statuses = "<InstanceRefreshes><member><Status>"+c.statuses[0]+"</Status></member></InstanceRefreshes>", c.statuses[1:]
			}
			fmt.Fprintf(w, "<Response><%[1]sResult>%s</%[1]sResult></Response>", action, result)
		}))
		client := autoscaling.New(autoscaling.Options{Region: "us-west-2", BaseEndpoint: &server.URL})
		err := refreshwait.Wait(t.Context(), client, "servers", time.Millisecond, io.Discard)
		server.Close()
		if len(c.statuses) > 0 || (err == nil) != (c.fails == "") || !strings.Contains(fmt.Sprint(err), c.fails) {
			t.Errorf("%s: got %v, before %v", name, err, c.statuses)
		}
	}
}
