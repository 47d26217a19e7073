package stacks

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/synth/tftext"
)

func (s *stack) stateKey(stackName string) string {
	key := path.Join(s.Name, s.Region, stackName+".tfstate")
	if s3 := s.options.State.S3; s3 != nil {
		return path.Join(s3.KeyPrefix, key)
	}
	return key
}

// stateRole needs no escaping: none of its values can hold a template.
func (s *stack) stateRole() *cdktf.S3BackendAssumeRoleConfig {
	c := s.options.StateCredentials()
	if c.AssumeRole == "" {
		return nil
	}
	return &cdktf.S3BackendAssumeRoleConfig{
		RoleArn: &c.AssumeRole, ExternalId: tftext.Ptr(c.ExternalID), SessionName: tftext.Ptr(c.SessionName),
	}
}

// backend takes its text unescaped: Terraform reads no template in a backend.
func (s *stack) backend() {
	s3 := s.options.State.S3
	if s3 == nil {
		cdktf.NewLocalBackend(s.scope, &cdktf.LocalBackendConfig{Path: new(path.Join(s.places.StateDir, s.stateKey(s.name)))})
		return
	}
	config := &cdktf.S3BackendConfig{Bucket: &s3.Bucket, Key: new(s.stateKey(s.name)), Region: new(cmp.Or(s3.Region, s.Region))}
	// Without a key, Encrypt would ask for AES256 and so override the bucket's own encryption.
	if s3.KmsKeyArn != "" {
		config.Encrypt, config.KmsKeyId = new(true), &s3.KmsKeyArn
	}
	if s.Profile != "" {
		config.Profile = &s.Profile
	}
	config.AssumeRole = s.stateRole()
	if s.Account != "" && s3.AssumeRole == "" { // the state's own role names its account, which may be another
		config.AllowedAccountIds = &[]*string{&s.Account}
	}
	cdktf.NewS3Backend(s.scope, config).AddOverride(new("use_lockfile"), true)
}

// remoteState reads another stack's named outputs. cdktf's own cross-stack
// references would add and drop outputs there as consumers come and go.
func (s *stack) remoteState(upstream string) cdktf.TerraformRemoteState {
	s.follow(upstream)
	id, s3 := upstream+"-state", s.options.State.S3
	if state, made := s.scope.Node().TryFindChild(&id).(cdktf.TerraformRemoteState); made {
		return state
	}
	if s3 == nil {
		return cdktf.NewDataTerraformRemoteStateLocal(s.scope, &id, &cdktf.DataTerraformRemoteStateLocalConfig{
			Path: tftext.Ptr(path.Join(s.places.StateDir, s.stateKey(upstream))),
		})
	}
	config := &cdktf.DataTerraformRemoteStateS3Config{
		Bucket: &s3.Bucket, Key: new(s.stateKey(upstream)), Region: new(cmp.Or(s3.Region, s.Region)), Profile: tftext.Ptr(s.Profile),
	}
	config.AssumeRole = s.stateRole()
	return cdktf.NewDataTerraformRemoteStateS3(s.scope, &id, config)
}

// output is part of a stack's contract with later stacks and with users.
type output struct{ name, description string }

func publish[T string | map[string]string](s *stack, o output, value T) {
	config := &cdktf.TerraformOutputConfig{Description: &o.description, Value: value}
	entries, isMap := config.Value.(map[string]string)
	if s.published[s.name][o.name] = slices.Sorted(maps.Keys(entries)); isMap {
		// For a bare map cdktf calls util.isArray, of which Node 22 and later print a warning.
		config.Value = cdktf.Token_AsAny(entries)
	}
	cdktf.NewTerraformOutput(s.scope, &o.name, config)
}

func (o output) from(state cdktf.TerraformRemoteState) string { return *state.GetString(&o.name) }

// entriesFrom reads an output that is a map with the given keys.
func (o output) entriesFrom(state cdktf.TerraformRemoteState, keys []string) map[string]string {
	entries := map[string]string{}
	for _, key := range keys {
		entries[key] = *state.GetString(new(o.name + `["` + key + `"]`))
	}
	return entries
}
