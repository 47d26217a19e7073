package gateway

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// call is one request to AWS.
type call struct {
	operation
	// keyID names the credentials that signed it.
	keyID   string
	region  string
	request *http.Request
	body    []byte
	// form holds the parameters in the query protocol (EC2, IAM, STS, Auto Scaling), and is nil in the others.
	form url.Values
}

var signedService = regexp.MustCompile(`Credential=([^/]*)/[^/]*/([^/]*)/([^/]+)/aws4_request`)

func readCall(r *http.Request) (*call, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	c := &call{request: r, body: body}
	if match := signedService.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
		c.keyID, c.region, c.service = match[1], match[2], match[3]
	}
	switch target := r.Header.Get("X-Amz-Target"); {
	case target != "":
		c.action = target[strings.LastIndex(target, ".")+1:]
	case c.service != "s3" && strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded"):
		if c.form, err = url.ParseQuery(string(body)); err != nil {
			return nil, fmt.Errorf("the form cannot be read: %w", err)
		}
		c.action = c.form.Get("Action")
	case c.service == "s3" && r.URL.Query().Has("policy"):
		c.action = r.Method + " ?policy"
	case c.service == "s3" && r.Method == http.MethodPut && r.URL.RawQuery == "" && !strings.Contains(strings.Trim(r.URL.Path, "/"), "/"):
		c.action = "CreateBucket"
	default:
		c.action = r.Method + " " + scraperID.ReplaceAllString(fileSystemID.ReplaceAllString(r.URL.Path, "{id}"), "{id}")
	}
	return c, nil
}

// list returns the values of prefix.1, prefix.2 and so on.
func (c *call) list(prefix string) []string {
	var values []string
	for n := 1; c.form.Has(prefix + "." + strconv.Itoa(n)); n++ {
		values = append(values, c.form.Get(prefix+"."+strconv.Itoa(n)))
	}
	return values
}

// filters returns the values of each of EC2's filters, by its name.
func (c *call) filters() map[string][]string {
	filters := map[string][]string{}
	for n := 1; c.form.Has(fmt.Sprintf("Filter.%d.Name", n)); n++ {
		filters[c.form.Get(fmt.Sprintf("Filter.%d.Name", n))] = c.list(fmt.Sprintf("Filter.%d.Value", n))
	}
	return filters
}

// keepFilters removes EC2's other filters, and numbers the rest anew.
func (c *call) keepFilters(wanted func(name string) bool) {
	filters, n := c.filters(), 0
	maps.DeleteFunc(c.form, func(name string, _ []string) bool { return strings.HasPrefix(name, "Filter.") })
	for name, values := range filters {
		if !wanted(name) {
			continue
		}
		n++
		c.form.Set(fmt.Sprintf("Filter.%d.Name", n), name)
		for i, value := range values {
			c.form.Set(fmt.Sprintf("Filter.%d.Value.%d", n, i+1), value)
		}
	}
}

// parameters returns those whose names begin with prefix.
func (c *call) parameters(prefix string) url.Values {
	found := url.Values{}
	for name, values := range c.form {
		if strings.HasPrefix(name, prefix) {
			found[name] = values
		}
	}
	return found
}
