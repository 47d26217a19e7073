package simulator

import (
	"context"
	"errors"

	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
)

// Fleet is the gateway.DataPlane of a region. Each of its clusters is told everything, and acts on what is its own.
type Fleet []*Simulator

func (f Fleet) each(do func(*Simulator) error) error {
	var errs []error
	for _, s := range f {
		errs = append(errs, do(s))
	}
	return errors.Join(errs...)
}

// Launch is Simulator.Launch.
func (f Fleet) Launch(ctx context.Context, group string) error {
	return f.each(func(s *Simulator) error { return s.Launch(ctx, group) })
}

// SyncNodes is Simulator.SyncNodes.
func (f Fleet) SyncNodes(ctx context.Context) error {
	return f.each(func(s *Simulator) error { return s.SyncNodes(ctx) })
}

// Install is Simulator.Install.
func (f Fleet) Install(ctx context.Context, cluster, addon string) error {
	return f.each(func(s *Simulator) error { return s.Install(ctx, cluster, addon) })
}

// Uninstall is Simulator.Uninstall.
func (f Fleet) Uninstall(ctx context.Context, cluster, addon string) error {
	return f.each(func(s *Simulator) error { return s.Uninstall(ctx, cluster, addon) })
}

// Enable is Simulator.Enable.
func (f Fleet) Enable(ctx context.Context, cluster, part string) error {
	return f.each(func(s *Simulator) error { return s.Enable(ctx, cluster, part) })
}

// CheckReservation is Simulator.CheckReservation.
func (f Fleet) CheckReservation(ctx context.Context, group string) error {
	return f.each(func(s *Simulator) error { return s.CheckReservation(ctx, group) })
}

// CheckHyperPod is Simulator.CheckHyperPod.
func (f Fleet) CheckHyperPod(ctx context.Context, cluster sagemaker.Cluster) error {
	return f.each(func(s *Simulator) error { return s.CheckHyperPod(ctx, cluster) })
}

// Govern is Simulator.Govern.
func (f Fleet) Govern(ctx context.Context, cluster sagemaker.Cluster, wanted sagemaker.Governance) error {
	return f.each(func(s *Simulator) error { return s.Govern(ctx, cluster, wanted) })
}
