package nomadhost

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"
	"golang.org/x/sync/errgroup"
)

// runAssociation runs a document on its targets and reports how that went. It fails outright if a launch has.
func (f *Fleet) runAssociation(ctx context.Context, association types.Association, failure error) error {
	if failure == nil {
		failure = f.runOnTargets(ctx, association)
	}
	status := &types.AssociationStatus{Name: types.AssociationStatusNameSuccess, Message: new("Success"), Date: new(time.Now())}
	if failure != nil {
		status.Name, status.Message = types.AssociationStatusNameFailed, new(ending(failure.Error()))
	}
	const everyInstance = "i-00000000" // the gateway keeps one status for them all
	_, err := f.AWS.SSM.UpdateAssociationStatus(ctx, &ssm.UpdateAssociationStatusInput{Name: association.Name, InstanceId: new(everyInstance), AssociationStatus: status})
	return errors.Join(failure, err)
}

// ending keeps what SSM takes of a message. A script says last why it failed.
func ending(message string) string {
	const longest = 1024
	runes := []rune(message)
	return string(runes[max(len(runes)-longest, 0):])
}

func (f *Fleet) runOnTargets(ctx context.Context, association types.Association) error {
	script, err := f.Script(ctx, aws.ToString(association.Name), nil)
	if err != nil {
		return err
	}
	// On AWS the groups' hooks hold the association back until every machine has booted.
	members := f.all()
	failures := make(chan error, len(members))
	for _, m := range members {
		go func() { failures <- m.booted() }()
	}
	for range members {
		if err := <-failures; err != nil {
			return err
		}
	}
	for _, target := range association.Targets {
		key := strings.TrimPrefix(aws.ToString(target.Key), "tag:")
		members = slices.DeleteFunc(members, func(m *member) bool { return !slices.Contains(target.Values, m.tags[key]) })
	}
	if len(members) == 0 {
		return errors.New("no instance has the association's tag")
	}
	var runs errgroup.Group
	for _, m := range members {
		runs.Go(func() error {
			_, err := m.RunScript(ctx, script)
			return err
		})
	}
	return runs.Wait()
}

var placeholder = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)

// Script returns a document's shell script with its parameters filled in, as SSM would run it.
func (f *Fleet) Script(ctx context.Context, name string, parameters map[string]string) (string, error) {
	out, err := f.AWS.SSM.GetDocument(ctx, &ssm.GetDocumentInput{Name: &name})
	if err != nil {
		return "", err
	}
	var document struct {
		Parameters map[string]struct{ Default string }
		MainSteps  []struct{ Inputs struct{ RunCommand []string } }
	}
	if err := json.Unmarshal([]byte(aws.ToString(out.Content)), &document); err != nil || len(document.MainSteps) != 1 {
		return "", fmt.Errorf("the document %s is not one shell script", name)
	}
	script := placeholder.ReplaceAllStringFunc(strings.Join(document.MainSteps[0].Inputs.RunCommand, "\n"), func(match string) string {
		key := placeholder.FindStringSubmatch(match)[1]
		declared, known := document.Parameters[key]
		if !known {
			err = fmt.Errorf("the document %s has %s, which is not one of its parameters", name, match)
		}
		if value, given := parameters[key]; given {
			return value
		}
		return declared.Default
	})
	return script, err
}

// RunCommand runs a document on one machine.
func (f *Fleet) RunCommand(ctx context.Context, instance, document string, parameters map[string][]string) error {
	m, err := f.find(ctx, instance)
	if m == nil {
		return errors.Join(errors.New("the instance has no agent"), err)
	}
	values := map[string]string{}
	for name, lines := range parameters {
		values[name] = strings.Join(lines, "\n")
	}
	script := values["commands"]
	if document != "AWS-RunShellScript" {
		if script, err = f.Script(ctx, document, values); err != nil {
			return err
		}
	}
	_, err = m.RunScript(ctx, script)
	return err
}
