package yamlfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

const maxFileBytes = 1 << 20

func load(path string) ([]byte, *refusal) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, &refusal{problem: "this is a directory", remedy: "name the YAML file itself"}
	}
	// A pipe or a device has no size to ask for, and may have no end.
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(content) > maxFileBytes {
		return nil, &refusal{problem: "the file is larger than 1 MiB", remedy: "check that this is the configuration file, and shorten it if so"}
	}
	return content, nil
}

func unreadable(err error) *refusal {
	if errors.Is(err, fs.ErrNotExist) {
		return &refusal{problem: "the file does not exist", remedy: "create it, or correct the path"}
	}
	// The fault names the path already.
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &refusal{problem: "the file cannot be read (" + err.Error() + ")", remedy: "check its path and its permissions"}
}
