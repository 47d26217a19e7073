package check

import "testing"

func TestIsLocalPath(t *testing.T) {
	for text, want := range map[string]bool{
		".": true, "./web": true, "../web": true, "/srv/web": true, "web": false, "charts/web": false, ".web": false, "oci://host/web": false,
	} {
		if IsLocalPath(text) != want {
			t.Errorf("IsLocalPath(%q) = %t", text, !want)
		}
	}
}
