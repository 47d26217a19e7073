package eks

import (
	"context"
	"errors"
)

// DataPlane plays the machines of a cluster. Its errors say why they would not work.
type DataPlane interface {
	// Launch starts the instances of an Auto Scaling group anew, from what it is set to now.
	Launch(ctx context.Context, group string) error
	// SyncNodes follows a change in the number of instances.
	SyncNodes(ctx context.Context) error
	// Install starts an add-on's pods, and Uninstall removes them.
	Install(ctx context.Context, cluster, addon string) error
	Uninstall(ctx context.Context, cluster, addon string) error
	// Enable installs what Auto Mode, or a capability given by its type, brings.
	Enable(ctx context.Context, cluster, part string) error
}

// Attach has node groups and add-ons succeed or fail as the data plane says.
func (s *Service) Attach(plane DataPlane) { s.plane.Store(&plane) }

// HasCNI reports whether the cluster was made with the VPC CNI, or has been given it.
func (s *Service) HasCNI(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.clusters[name]
	return c != nil && c.hasCNI
}

// followUp is work for the data plane. It is done once the service is unlocked, since the data plane calls it.
type followUp struct {
	work func(context.Context, DataPlane) error
	// failed is called with the service locked.
	failed func(error)
}

func (s *Service) then(work func(context.Context, DataPlane) error, failed func(error)) {
	s.followUps = append(s.followUps, followUp{work, failed})
}

func (s *Service) follow(ctx context.Context, plane DataPlane, one followUp) {
	if err := one.work(ctx, plane); err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		one.failed(err)
	}
}

type health struct {
	Issues []issue `json:"issues,omitempty"`
}

type issue struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// IssueError is a failure of the data plane for which EKS has a code of its own.
type IssueError struct {
	Code string
	Err  error
}

func (e *IssueError) Error() string { return e.Err.Error() }

// codeOf returns the code of a failure that has one, or else the usual one.
func codeOf(err error, usual string) string {
	if own, coded := errors.AsType[*IssueError](err); coded {
		return own.Code
	}
	return usual
}

func unhealthy(code string, err error) health {
	return health{[]issue{{codeOf(err, code), err.Error()}}}
}

// leftOver takes the failure to remove something whose record is gone. What remains is found by the search for leftovers.
func leftOver(error) {}
