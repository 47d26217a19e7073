package tfstate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
)

// Files is a store whose files can also be copied, and which holds notes beside the states.
type Files interface {
	Store
	// Load gives nil for a key that is not there.
	Load(ctx context.Context, key string) ([]byte, error)
	// Create fails if the key is there.
	Create(ctx context.Context, key string, content []byte) error
	Remove(ctx context.Context, key string) error
	// Lock returns the lock that is held on a state, or nil.
	Lock(ctx context.Context, key string) (*Lock, error)
}

// Load implements Files.
func (f Folder) Load(_ context.Context, key string) ([]byte, error) {
	text, err := os.ReadFile(f.Where(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// Create implements Files.
func (f Folder) Create(_ context.Context, key string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(f.Where(key)), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.Where(key), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// Remove implements Files.
func (f Folder) Remove(_ context.Context, key string) error { return os.RemoveAll(f.Where(key)) }

// Load implements Files.
func (b Bucket) Load(ctx context.Context, key string) ([]byte, error) {
	object, err := b.Client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.Name, Key: &key}, b.inRegion)
	if _, missing := errors.AsType[*s3types.NoSuchKey](err); missing {
		return nil, nil
	} else if refusal, refused := errors.AsType[smithy.APIError](err); refused && refusal.ErrorCode() == "NoSuchBucket" {
		return nil, fmt.Errorf("the state's bucket %s does not exist; check `state`. If that is right, `drydock bootstrap` makes it", b.Name)
	} else if err != nil {
		return nil, b.failure(key, err)
	}
	defer object.Body.Close()
	text, err := io.ReadAll(object.Body)
	if err != nil {
		return nil, b.failure(key, err)
	}
	return text, nil
}

// Create implements Files.
func (b Bucket) Create(ctx context.Context, key string, content []byte) error {
	in := &s3.PutObjectInput{Bucket: &b.Name, Key: &key, Body: bytes.NewReader(content), ContentType: new("application/json"), IfNoneMatch: new("*")}
	if b.KmsKey != "" {
		in.ServerSideEncryption, in.SSEKMSKeyId = s3types.ServerSideEncryptionAwsKms, &b.KmsKey
	}
	if _, err := b.Client.PutObject(ctx, in, b.inRegion); err != nil {
		return fmt.Errorf("cannot write %s; check your rights to the bucket: %w", b.Where(key), err)
	}
	return nil
}

// Remove implements Files.
func (b Bucket) Remove(ctx context.Context, key string) error {
	if _, err := b.Client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.Name, Key: &key}, b.inRegion); err != nil {
		return fmt.Errorf("cannot delete %s; check your rights to the bucket: %w", b.Where(key), err)
	}
	return nil
}
