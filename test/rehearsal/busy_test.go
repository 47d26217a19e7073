//go:build rehearsal

package rehearsal_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/beevik/etree"
)

// busyAccount stands before the gateway. It throttles the first call of each
// action of the query protocol, and gives the lists of pagedLists one item to a page.
type busyAccount struct {
	t       *testing.T
	gateway http.Handler
	// before sees each call that is let through.
	before func(*http.Request)

	mu sync.Mutex
	// throttled and paged hold "action version".
	throttled, paged map[string]bool
}

// pagedLists gives the path of each list, and the names of its token in a call and in a reply.
var pagedLists = map[string]struct{ path, in, out string }{
	"DescribeLoadBalancers 2012-06-01":     {"//LoadBalancerDescriptions", "Marker", "NextMarker"},
	"DescribeLoadBalancers 2015-12-01":     {"//LoadBalancers", "Marker", "NextMarker"},
	"DescribeTargetGroups 2015-12-01":      {"//TargetGroups", "Marker", "NextMarker"},
	"DescribeNetworkInterfaces 2016-11-15": {"//networkInterfaceSet", "NextToken", "nextToken"},
	"DescribeSecurityGroups 2016-11-15":    {"//securityGroupInfo", "NextToken", "nextToken"},
}

// newBusyAccount sends the account's later commands through one.
func newBusyAccount(t *testing.T, a *account, before func(*http.Request)) *busyAccount {
	b := &busyAccount{t: t, gateway: a.Gateway, before: before, throttled: map[string]bool{}, paged: map[string]bool{}}
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	a.Env = append(a.Env, "AWS_ENDPOINT_URL="+server.URL)
	return b
}

// first records a call, and reports whether it is the first of its kind.
func (b *busyAccount) first(seen map[string]bool, call string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer func() { seen[call] = true }()
	return !seen[call]
}

func (b *busyAccount) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") || r.ParseForm() != nil {
		b.gateway.ServeHTTP(w, r)
		return
	}
	call := r.Form.Get("Action") + " " + r.Form.Get("Version")
	if b.first(b.throttled, call) {
		if strings.HasSuffix(call, "2016-11-15") { // EC2
			http.Error(w, "<Response><Errors><Error><Code>RequestLimitExceeded</Code></Error></Errors></Response>", http.StatusServiceUnavailable)
		} else {
			http.Error(w, "<ErrorResponse><Error><Code>Throttling</Code></Error></ErrorResponse>", http.StatusBadRequest)
		}
		return
	}
	b.before(r)
	list, isList := pagedLists[call]
	position, _ := strconv.Atoi(cmp.Or(r.Form.Get(list.in), "0"))
	r.Form.Del(list.in)
	r.Body = io.NopCloser(strings.NewReader(r.Form.Encode()))
	whole := httptest.NewRecorder()
	b.gateway.ServeHTTP(whole, r)
	body, document := whole.Body.Bytes(), etree.NewDocument()
	if isList && whole.Code == http.StatusOK && document.ReadFromBytes(body) == nil {
		parent := document.FindElement(list.path)
		items := parent.ChildElements()
		for i, item := range items {
			if i != position {
				parent.RemoveChild(item)
			}
		}
		if position+1 < len(items) {
			b.first(b.paged, call)
			parent.Parent().CreateElement(list.out).SetText(fmt.Sprint(position + 1))
		}
		body = answered(document.WriteToBytes())
	}
	w.WriteHeader(whole.Code)
	_, _ = io.Copy(w, bytes.NewReader(body)) // fails only if the caller has gone
}

func (b *busyAccount) requireSeen(calls ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, call := range calls {
		if !b.throttled[call] || !b.paged[call] {
			b.t.Errorf("%s was throttled: %t, and paged: %t", call, b.throttled[call], b.paged[call])
		}
	}
}
