package tfstate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// Extension ends the name of every state file.
const Extension = ".tfstate"

// Store holds state files under keys with slashes.
type Store interface {
	// Read gives an empty state for a key that is not there.
	Read(ctx context.Context, key string) (State, error)
	// List returns the keys of the state files whose keys begin with the prefix.
	List(ctx context.Context, prefix string) ([]string, error)
	// Where names a key's place for people.
	Where(key string) string
}

// Folder is the local backend.
type Folder string

// Read tries again after a file that is cut short, since the engine writes in place.
func (f Folder) Read(_ context.Context, key string) (state State, err error) {
	for range 3 {
		var text []byte
		if text, err = os.ReadFile(f.Where(key)); errors.Is(err, fs.ErrNotExist) {
			return State{}, nil
		} else if err != nil {
			return state, fmt.Errorf("cannot read a state: %w; check its permissions", err)
		}
		if state, err = Parse(text); err == nil {
			return state, nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	remedy := "restore it from your own backup"
	if backup, _ := os.ReadFile(f.Where(key) + ".backup"); len(backup) > 0 { // an unreadable one is no help
		remedy = "restore it; " + f.Where(key) + ".backup is the state before the last deploy"
	}
	return state, fmt.Errorf("cannot read the state in %s: %w; %s", f.Where(key), err, remedy)
}

// List implements Store.
func (f Folder) List(_ context.Context, prefix string) (keys []string, _ error) {
	err := fs.WalkDir(os.DirFS(string(f)), ".", func(key string, _ fs.DirEntry, err error) error {
		if strings.HasPrefix(key, prefix) && strings.HasSuffix(key, Extension) {
			keys = append(keys, key)
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the states in %s: %w; check its permissions", f, err)
	}
	return keys, nil
}

// Where implements Store.
func (f Folder) Where(key string) string { return filepath.Join(string(f), filepath.FromSlash(key)) }

// Bucket is the S3 backend.
type Bucket struct {
	Client       *s3.Client
	Name, Region string
	// KmsKey encrypts what is saved. Default: the bucket's own encryption.
	KmsKey string
}

func (b Bucket) inRegion(options *s3.Options) {
	options.Region, options.DisableLogOutputChecksumValidationSkipped = b.Region, true
}

func (b Bucket) failure(key string, err error) error {
	return fmt.Errorf("cannot read the state in %s; check `state` in the configuration and your AWS credentials: %w", b.Where(key), err)
}

// Read implements Store.
func (b Bucket) Read(ctx context.Context, key string) (State, error) {
	text, err := b.Load(ctx, key)
	if text == nil {
		return State{}, err
	}
	state, err := Parse(text)
	if err != nil {
		return state, fmt.Errorf("cannot read the state in %s: %w; restore an earlier version of that object", b.Where(key), err)
	}
	return state, nil
}

// List implements Store.
func (b Bucket) List(ctx context.Context, prefix string) (keys []string, _ error) {
	for pages := s3.NewListObjectsV2Paginator(b.Client, &s3.ListObjectsV2Input{Bucket: &b.Name, Prefix: &prefix}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx, b.inRegion)
		if err != nil {
			return nil, b.failure(prefix, err)
		}
		for _, object := range page.Contents {
			if strings.HasSuffix(*object.Key, Extension) {
				keys = append(keys, *object.Key)
			}
		}
	}
	return keys, nil
}

// Where implements Store.
func (b Bucket) Where(key string) string { return "s3://" + b.Name + "/" + key }
