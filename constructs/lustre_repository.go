package constructs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/rename"
	association "github.com/drydock/drydock/internal/providers/aws/fsxdatarepositoryassociation"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// RepositoryOptions are an entry of `lustre.repositories` in drydock.yaml.
type RepositoryOptions struct {
	// Path is the folder in the file system. No tokens. Default: / and the repository's name.
	Path string `yaml:"path"`
	// Bucket is a bucket that you have, in the same region. Default: a new one.
	Bucket string `yaml:"bucket"`
	// Prefix is the folder in the bucket. Default: all of it.
	Prefix string `yaml:"prefix"`
	// Import lists the changes in S3 that reach the file system: NEW, CHANGED or DELETED. Default: all.
	Import []string `yaml:"import"`
	// Export lists the changes in the file system that reach S3: NEW, CHANGED or DELETED. Default: NEW and CHANGED for a new bucket, and none for
	// one of yours.
	Export []string `yaml:"export"`
	// RenamedFrom is the key that the entry had when it was deployed. The repository keeps its bucket and its folder for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

// WithDefaults returns the options with every default filled in for the named repository.
func (o RepositoryOptions) WithDefaults(name string) RepositoryOptions {
	if o.Path = cmp.Or(o.Path, "/"+name); o.Path != "/" {
		o.Path = strings.TrimSuffix(o.Path, "/")
	}
	o.Prefix = strings.Trim(o.Prefix, "/")
	if o.Import == nil {
		o.Import = []string{"NEW", "CHANGED", "DELETED"}
	}
	if o.Export == nil && o.Bucket == "" {
		o.Export = []string{"NEW", "CHANGED"}
	}
	return o
}

// folder ends in a slash unless it is empty, so that /data does not hold /database.
func folder(path string) string {
	if path == "" {
		return ""
	}
	return strings.TrimSuffix(path, "/") + "/"
}

func overlap(a, b string) bool {
	return strings.HasPrefix(folder(a), folder(b)) || strings.HasPrefix(folder(b), folder(a))
}

var (
	lustrePath = check.NewFormat(`/|(/[^/\x00\r\n]*[^/.\x00\r\n][^/\x00\r\n]*)+`, "a folder in the file system", "write it like /data, without . or ..")
	s3Prefix   = check.NewFormat(`[^\x00\r\n]{1,800}`, "a prefix in a bucket", "use up to 800 characters on one line")
)

func checkRepositories(faults *fault.List, repositories map[string]RepositoryOptions) {
	repositories = rename.Checked(faults, fault.At("repositories"), repositories, (*RepositoryOptions).oldKey)
	if len(repositories) > 8 {
		faults.Add(fault.At("repositories"), "", "are more than the 8 that a file system takes", "link a common parent folder instead")
	}
	names := slices.Sorted(maps.Keys(repositories))
	for i, name := range names {
		o, at := repositories[name].WithDefaults(name), func(key string) fault.Path { return fault.At("repositories", name, key) }
		check.Name.Require(faults, fault.At("repositories", name), name)
		lustrePath.Check(faults, at("path"), o.Path)
		check.Bucket.Check(faults, at("bucket"), o.Bucket)
		s3Prefix.Check(faults, at("prefix"), o.Prefix)
		checkEvent := func(path fault.Path, event string) { check.OneOf(faults, path, event, "NEW", "CHANGED", "DELETED") }
		check.Each(faults, at("import"), o.Import, checkEvent)
		check.Each(faults, at("export"), o.Export, checkEvent)
		for _, earlierName := range names[:i] {
			earlier := repositories[earlierName].WithDefaults(earlierName)
			if overlap(o.Path, earlier.Path) {
				faults.Add(at("path"), o.Path, "overlaps "+earlier.Path+" of the repository "+earlierName, "give each a folder of its own")
			}
			if o.Bucket != "" && o.Bucket == earlier.Bucket && overlap(o.Prefix, earlier.Prefix) {
				faults.Add(at("prefix"), o.Prefix, "overlaps the part of the bucket that the repository "+earlierName+" links", "give each a prefix of its own")
			}
		}
	}
}

// link associates a folder with a bucket, and imports the objects that are already there.
func (s resourceScope) link(fileSystemID string, b bucket, o RepositoryOptions) association.FsxDataRepositoryAssociation {
	config := &association.FsxDataRepositoryAssociationConfig{
		Provider: s.provider, DependsOn: s.after(b.settings...),
		FileSystemId:                &fileSystemID,
		FileSystemPath:              tftext.Ptr(o.Path),
		DataRepositoryPath:          tftext.Ptr(strings.TrimSuffix("s3://"+b.name+"/"+o.Prefix, "/")),
		BatchImportMetaDataOnCreate: true,
		Timeouts:                    &association.FsxDataRepositoryAssociationTimeouts{Create: new("60m"), Update: new("60m"), Delete: new("60m")},
	}
	// The provider drops a policy with no events, and would then plan to add it for ever.
	var policies association.FsxDataRepositoryAssociationS3
	if len(o.Import) > 0 {
		config.S3, policies.AutoImportPolicy = &policies, &association.FsxDataRepositoryAssociationS3AutoImportPolicy{Events: tftext.List(o.Import)}
	}
	if len(o.Export) > 0 {
		config.S3, policies.AutoExportPolicy = &policies, &association.FsxDataRepositoryAssociationS3AutoExportPolicy{Events: tftext.List(o.Export)}
	}
	return association.NewFsxDataRepositoryAssociation(s.scope, new("link"), config)
}
