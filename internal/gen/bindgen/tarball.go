package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"regexp"
)

var sourceMap = regexp.MustCompile(`(?m)^//# sourceMappingURL=data:.*$`)

// withoutSourceMaps drops the inline source maps from a package's tarball. They are
// two thirds of its JavaScript, which Node reads at each synthesis.
func withoutSourceMaps(tarball []byte) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return nil, err
	}
	var result bytes.Buffer
	zipped := gzip.NewWriter(&result)
	in, out := tar.NewReader(unzipped), tar.NewWriter(zipped)
	for {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			err = errors.Join(out.Close(), zipped.Close())
			return result.Bytes(), err
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(in)
		if err != nil {
			return nil, err
		}
		content = sourceMap.ReplaceAll(content, nil)
		header.Size = int64(len(content))
		if err := out.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := out.Write(content); err != nil {
			return nil, err
		}
	}
}
