package hook

// RefreshCommand waits until an Auto Scaling group has replaced its instances. Like the other names, it cannot change.
const RefreshCommand = "wait-for-refresh"

// Refresh is the input of RefreshCommand. Target's Cluster is the platform's name.
type Refresh struct {
	Target
	Group string `json:"group"`
}

func (Refresh) command() string { return RefreshCommand }
