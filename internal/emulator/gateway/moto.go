package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/beevik/etree"
)

// moto is the emulator behind the gateway. It checks no signatures, so a call can be changed on the way.
type moto struct {
	url    string
	client *http.Client
}

func (m moto) forward(ctx context.Context, c *call) (*reply, error) {
	body := c.body
	if c.form != nil {
		body = []byte(c.form.Encode())
	}
	request, err := http.NewRequestWithContext(ctx, c.request.Method, m.url+c.request.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = c.request.Header.Clone()
	request.Header.Del("Expect")
	response, err := m.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("moto does not answer; see moto.log: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return nil, errors.New("moto failed or does not implement it; see moto.log")
	}
	body, err = io.ReadAll(response.Body)
	if bytes.HasPrefix(body, []byte("<!doctype html>")) && response.StatusCode >= http.StatusBadRequest { // Flask's own page
		return nil, errors.New("moto does not implement it")
	}
	return &reply{status: response.StatusCode, header: response.Header, body: body}, err
}

// edited returns a patch that forwards a call and changes the XML of its reply.
func (m moto) edited(edit func(root *etree.Element)) patch {
	return func(ctx context.Context, c *call) (*reply, error) {
		answer, err := m.forward(ctx, c)
		if err != nil {
			return nil, err
		}
		return answer.editXML(edit)
	}
}

// query asks for one page of a list in the query protocol, of a service for which there is no client here.
func (m moto) query(ctx context.Context, region, service, version, action, marker string) (root *etree.Element, err error) {
	c := &call{form: url.Values{"Action": {action}, "Version": {version}}, request: &http.Request{Method: http.MethodPost, URL: &url.URL{Path: "/"}}}
	if marker != "" {
		c.form.Set("Marker", marker)
	}
	c.request.Header = http.Header{
		"Content-Type":  {"application/x-www-form-urlencoded"},
		"Authorization": {"AWS4-HMAC-SHA256 Credential=rehearsal/20260101/" + region + "/" + service + "/aws4_request, SignedHeaders=host, Signature=0"},
	}
	answer, err := m.edited(func(found *etree.Element) { root = found })(ctx, c)
	if err == nil && !answer.ok() {
		err = fmt.Errorf("moto refuses %s: %s", action, answer.body)
	}
	return root, err
}
