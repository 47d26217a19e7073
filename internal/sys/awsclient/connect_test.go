package awsclient

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
)

func TestThePartitionIsTheCallers(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<Response><GetCallerIdentityResult><Account>111111111111</Account><Arn>arn:aws-iso:iam::111111111111:user/me</Arn></GetCallerIdentityResult></Response>")
	}))
	defer server.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ENDPOINT_URL_STS": server.URL, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_SESSION_TOKEN": "",
		"AWS_PROFILE": "", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
	} {
		t.Setenv(name, value)
	}
	if _, place, err := Connect(t.Context(), Login{Region: "us-iso-east-1"}); err != nil || place.Partition() != "aws-iso" {
		t.Errorf("got %q, %v", place.Partition(), err)
	}
	if got := (Place{Region: "eusc-de-east-1"}).Partition(); got != "aws-eusc" {
		t.Errorf("with no caller, got %q", got)
	}
}
