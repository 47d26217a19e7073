// Package gatewayapi says where the Gateway API's definitions are. Their makers publish no chart.
package gatewayapi

// The release that Drydock pins, and the folder of its standard channel.
const (
	Repository = "https://github.com/kubernetes-sigs/gateway-api"
	Version    = "1.6.1"
	Commit     = "8bb74df00e56ec8f944d48c25e6c1c9c2f6848e3"
	Path       = "config/crd/standard"
)

// Chart names the chart that `drydock fetch` makes of them, and its release.
const Chart = "gateway-api"

// Folder is where that chart is, under the folder of fetched charts.
func Folder(commit string) string { return Chart + "-" + commit[:min(len(commit), 12)] }
