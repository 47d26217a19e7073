// Package jsiinode starts and stops the Node.js process in which cdktf runs.
package jsiinode

import (
	_ "embed"
	"encoding/base64"
	"os"
	"sync"

	constructs "github.com/aws/constructs-go/constructs/v10/jsii"
	"github.com/aws/jsii-runtime-go"
)

//go:embed preload.mjs
var preload []byte

// forgetEnvironment makes jsii read the environment and PATH again, which it fixed when the program started.
var forgetEnvironment = sync.OnceFunc(jsii.Close)

// Start starts Node.js, unless it runs. Like every call of jsii, it panics if it fails.
func Start() {
	const variable = "NODE_OPTIONS"
	forgetEnvironment()
	users, set := os.LookupEnv(variable)
	if set {
		defer os.Setenv(variable, users)
	} else {
		defer os.Unsetenv(variable)
	}
	// The size is jsii's default.
	_ = os.Setenv(variable, "--max-old-space-size=4069 --preserve-symlinks --import=data:text/javascript;base64,"+
		base64.StdEncoding.EncodeToString(preload)+" "+users) // fails only for a malformed name
	constructs.Initialize()
}
