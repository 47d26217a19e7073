// Drydock's cdktf app synthesizes the stacks of the platform in drydock.yaml,
// or in the file that DRYDOCK_CONFIG names.
package main

import (
	"fmt"
	"os"

	"github.com/drydock/drydock/internal/synth/app"
)

func main() {
	err := app.Run(os.Stderr)
	app.Close()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
