package rehearsal

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/emulator/nomadhost"
	"github.com/drydock/drydock/internal/sys/tools"
)

// MoreTools lists the sets that a rehearsal of the platforms needs, beside those of any. A platform may be nil.
func MoreTools(platforms ...*config.Platform) (sets []tools.Set) {
	for _, p := range platforms {
		if p != nil && p.Resolve().RunsNomad {
			if sets = append(sets, tools.Nomad); p.Nomad.Ingress != nil {
				sets = append(sets, tools.Traefik)
			}
		}
	}
	return sets
}

// startNomad has the Nomad cluster's instances come to life as they are launched. It returns what ends them.
func (r *Session) startNomad(ctx context.Context) (stop func(), err error) {
	if !slices.ContainsFunc(r.platforms(), func(p *config.Platform) bool { return p.Resolve().RunsNomad }) {
		return func() {}, nil
	}
	log, err := r.Stage.OpenLog("nomad-fleet")
	if err != nil {
		return nil, err
	}
	site, err := nomadhost.NewSite(nomadhost.Options{
		AWS: aws.ToString(r.Stage.AWS.EC2.Options().BaseEndpoint), Path: tools.PathIn(r.Stage.Env),
		Proxy: r.Stage.Proxy.URL, LogDir: filepath.Dir(log.Name()),
	})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	r.fleet = &nomadhost.Fleet{Site: site, AWS: r.Stage.AWS, Log: log}
	r.Stage.Gateway.AttachHooks(r.fleet)
	r.Stage.Gateway.AttachAgents(r.fleet)
	go r.fleet.Run(ctx)
	r.standIn("Nomad's machines, by folders on loopback addresses: no package is installed, no unit runs, and a hook holds one back only in an instance refresh")
	r.standIn("Docker and the EFS plugin, by stand-ins: no container runs and nothing is mounted")
	return func() {
		cancel()
		site.Close()
	}, nil
}

// seedNomadClients makes the security group in nomad.existing.
func (r *Session) seedNomadClients(ctx context.Context) error {
	if r.platform.Nomad == nil || r.platform.Nomad.Existing == nil {
		return nil
	}
	clients := r.platform.Nomad.Existing
	r.standIn("your security group " + clients.SecurityGroupID + ", by an empty one with another id")
	return r.replaceID(&clients.SecurityGroupID, r.createGroup(ctx, "nomad-clients-"+clients.SecurityGroupID, &r.platform.Network.Existing.ID))
}

// Fleet returns Nomad's machines, or nil for a platform that has none.
func (r *Session) Fleet() *nomadhost.Fleet { return r.fleet }

// seedCertificate asks through the AWS CLI, which spares the program one more SDK.
func (r *Session) seedCertificate(ctx context.Context) error {
	nomad := r.platform.Nomad
	if nomad == nil || nomad.Ingress == nil || nomad.Ingress.CertificateArn == "" {
		return nil
	}
	r.standIn("your certificate, by one for another name")
	return r.replaceID(&nomad.Ingress.CertificateArn, func() (*string, error) {
		cmd := exec.CommandContext(ctx, r.Tools.Path("aws"), "acm", "request-certificate", "--region", r.platform.Region,
			"--domain-name", "rehearsal.invalid", "--query", "CertificateArn", "--output", "text")
		cmd.Env = r.Stage.Env
		printed, err := cmd.Output()
		return new(strings.TrimSpace(string(printed))), err
	})
}
