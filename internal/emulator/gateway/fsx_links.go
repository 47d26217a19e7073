package gateway

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"
)

func (l *lustre) findLink(id *string) (*types.DataRepositoryAssociation, *refusal) {
	if found := l.links[aws.ToString(id)]; found != nil {
		return found, nil
	}
	return nil, &refusal{"DataRepositoryAssociationNotFound", "Data repository association '" + aws.ToString(id) + "' does not exist."}
}

func (l *lustre) link(in *fsx.CreateDataRepositoryAssociationInput) (out fsx.CreateDataRepositoryAssociationOutput, refused *refusal) {
	fileSystem, refused := l.find(in.FileSystemId)
	if refused == nil {
		refused = l.checkLink(fileSystem, in)
	}
	if refused != nil {
		return out, refused
	}
	id, arn := l.identify("dra", "association/"+*in.FileSystemId)
	out.Association = &types.DataRepositoryAssociation{
		AssociationId: id, ResourceARN: arn, Lifecycle: types.DataRepositoryLifecycleAvailable,
		FileSystemId: in.FileSystemId, FileSystemPath: in.FileSystemPath, DataRepositoryPath: in.DataRepositoryPath, S3: in.S3, Tags: in.Tags,
		BatchImportMetaDataOnCreate: in.BatchImportMetaDataOnCreate, ImportedFileChunkSize: cmp.Or(in.ImportedFileChunkSize, new(int32(1024))),
	}
	l.links[*id] = out.Association
	return out, nil
}

func (l *lustre) describeLinks(in *fsx.DescribeDataRepositoryAssociationsInput) (out fsx.DescribeDataRepositoryAssociationsOutput, _ *refusal) {
	ids := in.AssociationIds
	if len(ids) == 0 {
		ids = slices.Sorted(maps.Keys(l.links))
	}
	for _, id := range ids {
		found, refused := l.findLink(&id)
		if refused != nil {
			return out, refused
		}
		out.Associations = append(out.Associations, *found)
	}
	return out, nil
}

func (l *lustre) updateLink(in *fsx.UpdateDataRepositoryAssociationInput) (out fsx.UpdateDataRepositoryAssociationOutput, refused *refusal) {
	if out.Association, refused = l.findLink(in.AssociationId); refused == nil {
		out.Association.S3 = cmp.Or(in.S3, out.Association.S3)
	}
	return out, refused
}

func (l *lustre) unlink(in *fsx.DeleteDataRepositoryAssociationInput) (out fsx.DeleteDataRepositoryAssociationOutput, refused *refusal) {
	if _, refused = l.findLink(in.AssociationId); refused == nil {
		delete(l.links, *in.AssociationId)
	}
	return out, refused
}

// retag removes the tags with the given keys from a file system or a link, adds others, and returns the result.
func (l *lustre) retag(arn *string, remove []string, add []types.Tag) ([]types.Tag, *refusal) {
	byArn := map[string]*[]types.Tag{}
	for _, fileSystem := range l.fileSystems {
		byArn[*fileSystem.ResourceARN] = &fileSystem.Tags
	}
	for _, link := range l.links {
		byArn[*link.ResourceARN] = &link.Tags
	}
	tags := byArn[aws.ToString(arn)]
	if tags == nil {
		return nil, &refusal{"ResourceNotFound", aws.ToString(arn) + " does not exist."}
	}
	for _, tag := range add {
		remove = append(remove, aws.ToString(tag.Key))
	}
	*tags = append(slices.DeleteFunc(*tags, func(tag types.Tag) bool { return slices.Contains(remove, aws.ToString(tag.Key)) }), add...)
	return *tags, nil
}

func (l *lustre) listTags(in *fsx.ListTagsForResourceInput) (out fsx.ListTagsForResourceOutput, refused *refusal) {
	out.Tags, refused = l.retag(in.ResourceARN, nil, nil)
	return out, refused
}

func (l *lustre) tag(in *fsx.TagResourceInput) (out fsx.TagResourceOutput, refused *refusal) {
	_, refused = l.retag(in.ResourceARN, nil, in.Tags)
	return out, refused
}

func (l *lustre) untag(in *fsx.UntagResourceInput) (out fsx.UntagResourceOutput, refused *refusal) {
	_, refused = l.retag(in.ResourceARN, in.TagKeys, nil)
	return out, refused
}
