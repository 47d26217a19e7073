package gateway_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"
)

func persistent(capacity, throughput int32) *fsx.CreateFileSystemInput {
	return &fsx.CreateFileSystemInput{
		FileSystemType: types.FileSystemTypeLustre, StorageCapacity: &capacity, SubnetIds: []string{"subnet-1"},
		LustreConfiguration: &types.CreateFileSystemLustreConfiguration{DeploymentType: "PERSISTENT_2", PerUnitStorageThroughput: &throughput},
	}
}

func TestLustreSizes(t *testing.T) {
	b := newBench(t, nil)
	for size, want := range map[[2]int32]string{{1200, 125}: "", {4800, 1000}: "", {3600, 250}: "BadRequest", {1200, 200}: "BadRequest"} {
		equal(t, fmt.Sprint(size), code(b.FSx.CreateFileSystem(t.Context(), persistent(size[0], size[1]))), want)
	}
	withEFA := persistent(2400, 1000)
	withEFA.LustreConfiguration.EfaEnabled = new(true)
	equal(t, "too small for EFA", code(b.FSx.CreateFileSystem(t.Context(), withEFA)), "BadRequest")
}

func TestLinksMustNotOverlap(t *testing.T) {
	b := newBench(t, nil)
	id := ok(b.FSx.CreateFileSystem(t.Context(), persistent(1200, 125))).FileSystem.FileSystemId
	link := func(path, repository string) string {
		return code(b.FSx.CreateDataRepositoryAssociation(t.Context(), &fsx.CreateDataRepositoryAssociationInput{FileSystemId: id, FileSystemPath: &path, DataRepositoryPath: &repository}))
	}
	equal(t, "the first", link("/data", "s3://a/data"), "")
	equal(t, "one whose names only begin alike", link("/database", "s3://a/database"), "")
	equal(t, "one inside its path", link("/data/more", "s3://b"), "BadRequest")
	equal(t, "one around its prefix", link("/all", "s3://a"), "BadRequest")
}
