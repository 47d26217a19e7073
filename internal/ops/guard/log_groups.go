package guard

import (
	"context"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// LogGroup says what has the name of a log group that is about to be created.
type LogGroup int

// A Leftover is what EKS makes for the last records of a cluster that has been destroyed.
const (
	NoLogGroup LogGroup = iota
	Leftover
	Kept
)

// newClusterLogs returns the control planes' log groups that the state lacks, by what is there under their names.
func (p *Platform) newClusterLogs(ctx context.Context, s *Stack, state LogGroup) (groups []*tfmodel.Block, _ error) {
	for _, b := range s.wanted("aws_cloudwatch_log_group") {
		name := b.Get("name")
		cluster, isOfCluster := strings.CutPrefix(strings.TrimSuffix(name.Text(), "/cluster"), "/aws/eks/")
		held := slices.ContainsFunc(s.State.Of(b.Type), func(r tfstate.Resource) bool { return s.block(r) == b })
		if !isOfCluster || !name.Known() || b.Imported || held {
			continue
		}
		found, err := p.account.ClusterLogs(ctx, cluster, name.Text())
		if err != nil {
			return nil, err
		}
		if found == state {
			groups = append(groups, b)
		}
	}
	return groups, nil
}

// checkClusterLogs refuses to create a log group whose name is taken. A Leftover is taken over instead.
func (v *review) checkClusterLogs(ctx context.Context) error {
	taken, err := v.platform.newClusterLogs(ctx, v.Stack, Kept)
	for _, b := range taken {
		name := b.Get("name").Text()
		v.refuse(b.Address(), "would create the log group "+name+", which holds the logs of another cluster of this name",
			"Choose another `name`. Or, if that cluster is gone and you have what you need of its logs, run `aws logs delete-log-group --log-group-name "+name+"`.")
	}
	return err
}
