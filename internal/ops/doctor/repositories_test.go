package doctor_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/doctor"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/test/synth"
)

// bucketAccount has buckets whose names say what is peculiar about them, and refuses all else.
func bucketAccount(w http.ResponseWriter, r *http.Request) {
	notification := func(id, event, prefix string) string {
		return "<QueueConfiguration><Id>" + id + "</Id><Event>s3:" + event + "</Event><Filter><S3Key><FilterRule><Name>Prefix</Name><Value>" +
			prefix + "</Value></FilterRule></S3Key></Filter></QueueConfiguration>"
	}
	notifications := map[string]string{
		"notifying": notification("thumbnails", "ObjectCreated:Put", "images/"), "linked": notification("FSx", "ObjectCreated:*", ""),
	}
	body, _ := io.ReadAll(r.Body)
	switch bucket := strings.Trim(r.URL.Path, "/"); {
	case bucket == "missing":
		w.WriteHeader(http.StatusNotFound)
	case bucket == "abroad" && !strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/"):
		w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
		w.WriteHeader(http.StatusMovedPermanently)
	case r.Method == http.MethodHead:
	case r.URL.Query().Has("notification"):
		fmt.Fprintf(w, "<NotificationConfiguration>%s</NotificationConfiguration>", notifications[bucket])
	case r.URL.Query().Has("encryption"):
		setting := "<SSEAlgorithm>AES256</SSEAlgorithm>"
		if key, keyed := strings.CutPrefix(bucket, "key-"); keyed {
			setting = "<SSEAlgorithm>aws:kms</SSEAlgorithm><KMSMasterKeyID>" + key + "</KMSMasterKeyID>"
		}
		fmt.Fprintf(w, "<Configuration><Rule><ApplyServerSideEncryptionByDefault>%s</ApplyServerSideEncryptionByDefault></Rule></Configuration>", setting)
	case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".DescribeKey"):
		fmt.Fprintf(w, `{"KeyMetadata": %s}`, strings.Replace(string(body), "KeyId", "Arn", 1))
	case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".GetKeyPolicy") && strings.Contains(string(body), "open"):
		fmt.Fprint(w, `{"Policy": "role/aws-service-role/s3.data-source.lustre.fsx.amazonaws.com/AWSServiceRoleForFSxS3Access_fs-*"}`)
	case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".GetKeyPolicy"):
		fmt.Fprint(w, `{"Policy": "root"}`)
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}

func TestItSaysWhichBucketsCannotBeLinked(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(bucketAccount))
	defer server.Close()
	for settings, want := range map[string]string{
		"bucket: plain":   "ok",
		"bucket: linked":  "ok",
		"bucket: missing": "error does not exist",
		"bucket: abroad":  "error is in eu-west-1",
		"bucket: abroad, import: [], export: [NEW]": "ok",
		"bucket: notifying":                         "error thumbnails",
		"bucket: notifying, prefix: images/raw":     "error thumbnails",
		"bucket: notifying, prefix: text":           "warning thumbnails",
		"bucket: notifying, import: [DELETED]":      "ok",
		"bucket: key-open":                          "ok",
		"bucket: key-closed":                        "warning AWSServiceRoleForFSxS3Access",
	} {
		platform, faults := config.Load(synth.Project(t, "name: demo\nregion: us-east-1\nnetwork: {zones: [us-east-1a]}\nlustre: {repositories: {data: {"+settings+"}}}"))
		synth.Must(t, faults.Err())
		var out strings.Builder
		(&doctor.Report{Out: &out}).Account(t.Context(), awsclient.Local(server.URL, "us-east-1"), platform)
		var said []string
		for line := range strings.Lines(out.String()) {
			if strings.Contains(line, "lustre.repositories.data") {
				said = append(said, line)
			}
		}
		if status, text, _ := strings.Cut(want, " "); len(said) != 1 || !strings.HasPrefix(said[0], status) || !strings.Contains(said[0], text) {
			t.Errorf("of %s it says %q; want %s", settings, said, want)
		}
	}
}
