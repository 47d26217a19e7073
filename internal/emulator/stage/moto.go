package stage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// Deployer is the IAM user whom a rehearsal deploys as.
const Deployer = "rehearsal"

func (s *Stage) startMoto(ctx context.Context, at netip.AddrPort) error {
	err := s.launch(service{
		name:    "moto",
		program: "moto_server",
		args:    []string{"--host", at.Addr().String(), "--port", strconv.Itoa(int(at.Port()))},
		env: []string{
			"MOTO_ACCOUNT_ID=" + s.Place.Account,
			"MOTO_IAM_LOAD_MANAGED_POLICIES=true",
			"MOTO_EC2_LOAD_DEFAULT_AMIS=false",
		},
	})
	if err != nil {
		return err
	}
	if err := s.await(ctx, "moto", listening(at)); err != nil {
		return err
	}
	if err := s.createDeployer(ctx); err != nil {
		return fmt.Errorf("cannot make the rehearsal's IAM user: %w; see %s", err, s.LogFile("moto"))
	}
	return nil
}

// botocoreData finds the models of AWS's APIs, which are installed with moto.
func (s *Stage) botocoreData() (fs.FS, error) {
	prefix := s.Tools.MotoPrefix()
	found, _ := fs.Glob(os.DirFS(prefix), "lib/python*/site-packages/botocore/data") // the pattern is well formed
	if len(found) == 0 {
		return nil, fmt.Errorf("%s has no botocore; remove the tools folder to install it again", prefix)
	}
	return os.DirFS(filepath.Join(prefix, found[0])), nil
}

func listening(at netip.AddrPort) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := (&net.Dialer{}).DialContext(ctx, "tcp", at.String())
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

func (s *Stage) createDeployer(ctx context.Context) error {
	if _, err := s.AWS.IAM.CreateUser(ctx, &iam.CreateUserInput{UserName: new(Deployer)}); err != nil {
		return err
	}
	out, err := s.AWS.IAM.CreateAccessKey(ctx, &iam.CreateAccessKeyInput{UserName: new(Deployer)})
	if err != nil {
		return err
	}
	s.deployerKeys = aws.Credentials{AccessKeyID: aws.ToString(out.AccessKey.AccessKeyId), SecretAccessKey: aws.ToString(out.AccessKey.SecretAccessKey)}
	keys := fmt.Sprintf("aws_access_key_id = %s\naws_secret_access_key = %s\n", s.deployerKeys.AccessKeyID, s.deployerKeys.SecretAccessKey)
	settings := "region = " + s.Place.Region + "\n"
	config, credentials := "[default]\n"+settings, "[default]\n"+keys
	if s.Profile != "" && s.Profile != "default" {
		config += "[profile " + s.Profile + "]\n" + settings
		credentials += "[" + s.Profile + "]\n" + keys
	}
	return errors.Join(
		os.WriteFile(s.path("home", "aws-config"), []byte(config), 0o600),
		os.WriteFile(s.path("home", "aws-credentials"), []byte(credentials), 0o600),
	)
}
