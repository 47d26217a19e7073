package foreign

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientauth "k8s.io/client-go/pkg/apis/clientauthentication/v1beta1"

	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/sys/kubeclient"
)

// TokenCommand is the hook that runs WriteToken.
const TokenCommand = "token"

// tokenScript takes the place of the program in an exec block, whose arguments stay as they are.
const tokenScript = "#!/bin/sh\nexec \"$DRYDOCK_BIN\" hook " + TokenCommand + " \"$@\"\n"

type tokenRequest struct{ cluster, role string }

// parseTokenRequest reads the arguments of `aws eks get-token` or of `aws-iam-authenticator token`. A profile is the deployer's.
func parseTokenRequest(args []string) (request tokenRequest, _ error) {
	flags := pflag.NewFlagSet(TokenCommand, pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	flags.StringVar(&request.cluster, "cluster-name", "", "")
	flags.StringVarP(&request.cluster, "cluster-id", "i", "", "")
	flags.StringVar(&request.role, "role-arn", "", "")
	flags.StringVarP(&request.role, "role", "r", "", "")
	if err := flags.Parse(args); err != nil || request.cluster == "" {
		return request, fmt.Errorf(`the exec block's args %q name no cluster; write ["eks", "get-token", "--cluster-name", NAME]`, args)
	}
	return request, nil
}

// WriteToken answers an exec block, in a rehearsal's environment. A role that the code has made is
// assumed. Any other is one of the user's own, for all of which the deployer stands.
func WriteToken(ctx context.Context, args []string, out io.Writer) error {
	request, err := parseTokenRequest(args)
	if err != nil {
		return err
	}
	if os.Getenv("AWS_ENDPOINT_URL") == "" {
		return errors.New("this runs only in a rehearsal; elsewhere use `aws eks get-token`")
	}
	clients, _, err := awsclient.Connect(ctx, awsclient.Login{})
	if err != nil {
		return err
	}
	if request.role != "" {
		if made, err := clients.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: new(path.Base(request.role))}); err == nil {
			if clients, _, err = awsclient.Connect(ctx, awsclient.Login{Role: *made.Role.Arn}); err != nil {
				return err
			}
		}
	}
	token, err := kubeclient.Token(ctx, clients.STS, request.cluster)
	if err != nil {
		return err
	}
	var asked metav1.TypeMeta
	_ = json.Unmarshal([]byte(os.Getenv("KUBERNETES_EXEC_INFO")), &asked) // a client that does not say takes v1beta1
	return json.NewEncoder(out).Encode(clientauth.ExecCredential{
		TypeMeta: metav1.TypeMeta{Kind: "ExecCredential", APIVersion: cmp.Or(asked.APIVersion, clientauth.SchemeGroupVersion.String())},
		Status:   &clientauth.ExecCredentialStatus{Token: token, ExpirationTimestamp: new(metav1.NewTime(time.Now().Add(10 * time.Minute)))},
	})
}
