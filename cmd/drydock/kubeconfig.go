package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/synth/app"
)

func kubeconfigCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kubeconfig",
		Short: "Write the cluster's kubeconfig, without a deploy",
		Long: "Write the cluster's kubeconfig into .kube/, from the state. It holds no credentials: kubectl gets a token from the AWS CLI,\n" +
			"and the cluster admits those whom `cluster.access` lists.",
		Example: "  eval \"$(drydock kubeconfig)\"\n  drydock kubeconfig --json",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	reported(cmd, func([]string) (*kubeconfigReport, error) {
		p, err := openDeployed(cmd, *file)
		if err != nil {
			return nil, err
		}
		kubeconfig, err := p.Kubeconfig(cmd.Context())
		if err != nil {
			return nil, err
		}
		path := filepath.Join(app.KubeconfigDir(p.Config), kubeconfig.Name())
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(kubeconfig.Content()), 0o600)); err != nil {
			return nil, fmt.Errorf("cannot write the kubeconfig: %w; check the permissions of the project's folder", err)
		}
		return &kubeconfigReport{path}, nil
	})
	return cmd
}

type kubeconfigReport struct {
	File string `json:"file"`
}

func (r kubeconfigReport) String() string {
	return "export KUBECONFIG=" + deployed.Shell(r.File) + "\n"
}
