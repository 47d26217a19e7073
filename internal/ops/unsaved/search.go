package unsaved

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/sys/clientset"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// match is something that exists, and that a block would make.
type match struct {
	// id is what Terraform imports it by. Other blocks refer to it by that too, and by arn.
	id, arn string
	// made is nil where AWS does not say.
	made *time.Time
	// remove, if set, is the command that deletes it, since it cannot be imported.
	remove string
	// busy says that AWS is still making it.
	busy bool
}

// A finder lists what could be a block's resource. It gives nothing if something that the resource stands on does not exist.
type finder func(*search, context.Context, *tfmodel.Block) ([]match, error)

// finders holds them by type. Each file of this package adds its own.
var finders = map[string]finder{}

// harmless matches the types of which a second create makes nothing twice.
var harmless = regexp.MustCompile(`^(terraform_data|local_\w+|kubernetes_(labels|annotations)|aws_(iam_role_policy\w*|s3_(bucket_\w+|object)|` +
	`default_security_group|autoscaling_group_tag|efs_\w+_policy|eks_access_policy_association|cloudwatch_event_target|sqs_queue_policy))$`)

// successors are the types whose replacement is made first, beside the one in the state, and is billed.
var successors = []string{"aws_eks_node_group", "aws_autoscaling_group"}

// skew allows for a clock that is ahead of AWS's.
const skew = 5 * time.Minute

type search struct {
	*deployed.Platform
	model  *tfmodel.Model
	states map[string]tfstate.State
	since  map[string]time.Time
	// matches holds what has been found for each block that has been looked for.
	matches    map[*tfmodel.Block][]match
	kubernetes func() (clientset.Interface, error)
	err        error
}

// Find looks, in each stack whose last apply did not end, for the resources that its state lacks. It passes over one that is being applied.
func Find(ctx context.Context, p *deployed.Platform, model *tfmodel.Model) (found Report, err error) {
	s := &search{Platform: p, model: model, since: map[string]time.Time{}, matches: map[*tfmodel.Block][]match{}}
	s.kubernetes = sync.OnceValues(func() (clientset.Interface, error) { return p.Kubernetes(ctx) })
	for _, stack := range model.Stacks {
		began, err := Since(ctx, p, stack.Name)
		if err != nil {
			return nil, err
		} else if began.IsZero() {
			continue
		}
		if lock, err := p.Lock(ctx, stack.Name); err != nil {
			return nil, err
		} else if lock == nil {
			s.since[stack.Name] = began.Add(-skew)
		}
	}
	if len(s.since) == 0 {
		return nil, nil
	}
	if s.states, err = p.States(ctx); err != nil {
		return nil, err
	}
	for _, b := range model.Blocks() {
		found = append(found, s.report(ctx, b)...)
	}
	if s.err != nil {
		return nil, fmt.Errorf("a deploy was killed, and what it left cannot be looked for: %w", s.err)
	}
	return found.settled(), nil
}

func (s *search) report(ctx context.Context, b *tfmodel.Block) (things []Thing) {
	_, killed := s.since[b.Stack.Name]
	if !killed || b.Imported || harmless.MatchString(b.Type) || b.Type != tfmodel.Module && !slices.Contains(b.Stack.Resources(), b) {
		return nil
	}
	own, saved := Thing{Stack: b.Stack.Name, Address: b.Address()}, s.saved(b) != nil
	if saved && !slices.Contains(successors, b.Type) {
		return nil
	} else if finders[b.Type] == nil {
		own.Fate = Unsought
		return []Thing{own}
	}
	matches := s.lookFor(ctx, b)
	for _, m := range matches {
		own.ID, own.Command, own.Fate = m.id, m.remove, Importable
		switch {
		case m.busy:
			own.Fate = Busy
		case saved || len(matches) > 1 || m.remove != "":
			own.Fate = Stray
		}
		things = append(things, own)
	}
	return things
}

// saved returns a block's resource in the state, at its address or at the one that it moves from.
func (s *search) saved(b *tfmodel.Block) *tfstate.Resource {
	state := s.states[b.Stack.Name]
	for _, r := range slices.Concat(state.Resources, state.Data) {
		if cmp.Or(b.Stack.Moves()[r.Address()], r.Address()) == strings.TrimPrefix(b.Address(), "data.") {
			return &r
		}
	}
	return nil
}

// lookFor leaves out what is older than the apply, and what any state has.
func (s *search) lookFor(ctx context.Context, b *tfmodel.Block) []match {
	since, killed := s.since[b.Stack.Name]
	if matches, looked := s.matches[b]; looked || !killed || finders[b.Type] == nil || s.err != nil {
		return matches
	}
	s.matches[b] = nil // which ends a cycle
	matches, err := finders[b.Type](s, ctx, b)
	if err != nil && !isAbsent(err) {
		s.err = cmp.Or(s.err, fmt.Errorf("%s: %w", b.Address(), err))
	}
	s.matches[b] = slices.DeleteFunc(matches, func(m match) bool { return m.made != nil && m.made.Before(since) || s.isHeld(b.Type, m.id) })
	return s.matches[b]
}

func (s *search) isHeld(kind, id string) bool {
	for _, state := range s.states {
		if slices.ContainsFunc(slices.Concat(state.Resources, state.InModules), func(r tfstate.Resource) bool { return r.Type == kind && r.Text("id") == id }) {
			return true
		}
	}
	return false
}

// text returns a value with what it refers to filled in, or "" if any of that does not exist.
func (s *search) text(ctx context.Context, value tfmodel.Value) string {
	complete := !value.HasUnevaluated()
	filled := value.Fill(func(b *tfmodel.Block, attribute string) string {
		known := s.attribute(ctx, b, attribute)
		complete = complete && known != ""
		return known
	})
	if !complete {
		return ""
	}
	return filled
}

func (s *search) attribute(ctx context.Context, b *tfmodel.Block, attribute string) string {
	if strings.HasSuffix(attribute, "cluster_security_group_id") { // which EKS has made, and the state holds in a nested block
		if cluster, err := s.describeCluster(ctx); err == nil {
			return aws.ToString(cluster.ResourcesVpcConfig.ClusterSecurityGroupId)
		}
		return ""
	}
	if r := s.saved(b); r != nil {
		return r.Text(attribute)
	}
	switch matches := s.lookFor(ctx, b); {
	case b.Type == "data.aws_partition" && attribute == "partition":
		return s.Place.Partition()
	case b.Type == "data.aws_caller_identity" && attribute == "account_id":
		return s.Place.Account
	case len(matches) != 1:
		return ""
	case attribute == "arn":
		return matches[0].arn
	case attribute == "id" || attribute == "name":
		return matches[0].id
	default:
		return ""
	}
}

// isNamed reports whether a name is the block's argument, or one that Terraform would make from that argument's prefix.
func (s *search) isNamed(ctx context.Context, b *tfmodel.Block, argument string, name *string) bool {
	if prefix := s.text(ctx, b.Get(argument+"_prefix")); prefix != "" {
		suffix, has := strings.CutPrefix(*name, prefix)
		return has && uniqueSuffix.MatchString(suffix)
	}
	return *name == s.text(ctx, b.Get(argument))
}

var uniqueSuffix = regexp.MustCompile(`^[0-9a-f]{26}$`)

// endsInDigits matches a name whose last part is computed, as that many hexadecimal digits.
func endsInDigits(name tfmodel.Value, count int) *regexp.Regexp {
	stem, _, _ := strings.Cut(name.With("*"), "*")
	return regexp.MustCompile(fmt.Sprintf("^%s[0-9a-f]{%d}$", regexp.QuoteMeta(stem), count))
}

// those makes a match of each item that fits.
func those[T any](items []T, fit func(T) (match, bool)) (matches []match) {
	for _, item := range items {
		if m, fits := fit(item); fits {
			matches = append(matches, m)
		}
	}
	return matches
}

// aws returns a command of the AWS CLI for the platform's region.
func (s *search) aws(words ...string) string {
	if s.Config.Profile != "" {
		words = append(words, "--profile", s.Config.Profile)
	}
	return deployed.Shell(slices.Concat([]string{"aws"}, words, []string{"--region", s.Config.Region})...)
}
