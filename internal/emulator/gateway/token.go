package gateway

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

const (
	tokenPrefix   = "k8s-aws-v1."
	tokenLifetime = 15 * time.Minute
	clusterHeader = "x-k8s-aws-id"
)

// Authenticate returns whose a token from `aws eks get-token` is, and for which cluster. It is
// a signed STS address; it is checked by signing it again, and never called.
func (g *Gateway) Authenticate(ctx context.Context, token string) (cluster, principal string, err error) {
	signed, err := parseToken(token)
	if err != nil {
		return "", "", err
	}
	query := signed.Query()
	scope := strings.Split(query.Get("X-Amz-Credential"), "/") // key, date, region, service, aws4_request
	holder, known := g.keys.find(scope[0])
	if !known || len(scope) != 5 {
		return "", "", errors.New("the token is signed with a key that this rehearsal did not issue")
	}
	signedAt, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	if err != nil || time.Since(signedAt) > tokenLifetime {
		return "", "", errors.New("the token has expired")
	}
	signature := query.Get("X-Amz-Signature")
	query.Del("X-Amz-Signature")
	signed.RawQuery = query.Encode()
	for _, cluster := range g.eks.ClusterNames() {
		request := &http.Request{Method: http.MethodGet, URL: signed, Header: http.Header{}}
		request.Header.Set(clusterHeader, cluster)
		again, _, err := v4.NewSigner().PresignHTTP(ctx, holder.credentials, request, digest(""), "sts", scope[2], signedAt)
		if err != nil {
			return "", "", fmt.Errorf("the token cannot be checked: %w", err)
		}
		if expected, err := url.Parse(again); err == nil && expected.Query().Get("X-Amz-Signature") == signature {
			return cluster, holder.principal, nil
		}
	}
	return "", "", errors.New("the token is not signed for a cluster that exists")
}

func parseToken(token string) (*url.URL, error) {
	foreign := errors.New("the token is not from `aws eks get-token`")
	encoded, found := strings.CutPrefix(token, tokenPrefix)
	address, err := base64.RawURLEncoding.DecodeString(encoded)
	if !found || err != nil {
		return nil, foreign
	}
	signed, err := url.Parse(string(address))
	if err != nil || signed.Query().Get("Action") != "GetCallerIdentity" {
		return nil, foreign
	}
	return signed, nil
}
