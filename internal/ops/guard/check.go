package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A rule looks at one stack, and adds to its findings.
type rule func(*review, context.Context) error

var (
	// These need no answer from Kubernetes, and a destroy passes them too.
	awsLossRules = []rule{(*review).checkData, (*review).checkImports, (*review).checkHyperPod, (*review).checkExports, (*review).checkModuleRemoval}
	// These ask Kubernetes, but only about what would be deleted.
	kubernetesLossRules = []rule{(*review).checkReleases, (*review).checkDefinitions, (*review).checkNamespaces, (*review).checkDrivers, (*review).checkManifests}
	// These concern only an edit.
	editRules = []rule{
		(*review).checkFoundations, (*review).checkVersion, (*review).checkDeployer, (*review).checkSuccession,
		(*review).checkModuleData, (*review).checkReaders,
		(*review).checkEfsVolumes, (*review).checkRelinking, (*review).checkLogs, (*review).checkMoves, (*review).checkSharedLabels,
		(*review).checkGateway, (*review).checkCniVersion, (*review).checkClusterLogs, (*review).checkDrain,
		(*review).checkControlPlane, (*review).checkGroupNames,
		(*review).checkRoles, (*review).checkRoleNames, (*review).checkKeys,
		(*review).checkProvisioners, (*review).checkKarpenterStays, (*review).checkAutoModeStays, (*review).checkNomadVersion,
	}
)

// CheckDeploy judges a deploy of the named stack and of those that follow it, or of all if the name is empty.
// An error says that the state cannot be trusted, or that a question went unanswered.
func (p *Platform) CheckDeploy(ctx context.Context, name string) (Findings, error) {
	scope := p.Stacks
	if first := p.Stack(name); first != nil {
		scope = slices.DeleteFunc(slices.Clone(scope), func(s *Stack) bool { return s != first && !s.follows(first) })
	}
	if err := p.checkState(ctx, scope); err != nil {
		return nil, err
	}
	findings, err := p.review(ctx, scope, slices.Concat(awsLossRules, kubernetesLossRules, editRules))
	return append(p.dropped(), findings...), err
}

// CheckDestroy judges a destroy of the named stacks, which must have been synthesized for that.
func (p *Platform) CheckDestroy(ctx context.Context, names []string) (Findings, error) {
	scope := slices.DeleteFunc(slices.Clone(p.Stacks), func(s *Stack) bool { return !slices.Contains(names, s.Name) })
	if err := p.checkState(ctx, scope); err != nil {
		return nil, err
	}
	if err := p.checkDependants(scope); err != nil {
		return nil, err
	}
	findings, err := p.review(ctx, scope, awsLossRules)
	if err != nil || slices.ContainsFunc(findings.Refused(), func(f Finding) bool { return !f.Undeployed }) {
		return findings, err
	}
	inCluster, err := p.review(ctx, scope, kubernetesLossRules)
	return append(findings, inCluster...), err
}

func (p *Platform) review(ctx context.Context, scope []*Stack, rules []rule) (findings Findings, _ error) {
	for _, s := range scope {
		if s.Wanted == nil {
			continue
		}
		v := &review{Stack: s, platform: p}
		for _, rule := range rules {
			// Where nothing is protected, the answer would only have been reported.
			if err := rule(v, ctx); err != nil && (s.settings.Protect || !errors.Is(err, errUnreachable)) {
				return nil, fmt.Errorf("cannot tell what stack %s would lose: %w\nMend that, or undo the change until then", s.Name, err)
			}
		}
		findings = append(findings, v.findings...)
	}
	return findings, nil
}

// dropped finds the stacks that nothing would ever remove.
func (p *Platform) dropped() (findings Findings) {
	var names []string
	for _, s := range p.Stacks {
		if s.Wanted != nil {
			continue
		}
		if holders := p.standingOn(s, s.State.Resources, (*Stack).keeps); len(holders) > 0 {
			findings = append(findings, Finding{
				Stack: s.Name, Place: s.Name, Problem: "has left the configuration, and is still in use by " + some(holders),
				Remedy: "Put its section back as it was. To go on using what it made but manage that yourself, move " + s.stateFile + " elsewhere.",
			})
		} else {
			names = append(names, s.Name)
		}
	}
	if len(names) > 0 {
		list := strings.Join(names, ", ")
		findings = append(findings, Finding{
			Stack: names[0], Place: list, Problem: "the configuration no longer has these stacks, which still hold resources that AWS bills",
			Remedy: "Put their sections back, or add `retire: [" + list + "]` and deploy, which removes what they hold.",
		})
	}
	return findings
}

func (p *Platform) checkDependants(scope []*Stack) error {
	for _, chosen := range scope {
		var live []string
		for _, s := range p.Stacks {
			if s.follows(chosen) && s.State.Holds() && !slices.Contains(scope, s) {
				live = append(live, s.Name)
			}
		}
		if len(live) > 0 {
			return fmt.Errorf("stack %s is needed by stacks that still hold resources: %s; destroy those first, or name no stack to destroy all in order",
				chosen.Name, strings.Join(live, ", "))
		}
	}
	return nil
}
