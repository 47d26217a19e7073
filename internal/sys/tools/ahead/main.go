// Command ahead installs a rehearsal's tools. It builds in seconds, so the first `make rehearse` runs it while drydock compiles.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/drydock/drydock/internal/sys/tools"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	_, _ = tools.Ensure(ctx, tools.Apply(), tools.Servers) // drydock tries again, and says what is wrong
}
