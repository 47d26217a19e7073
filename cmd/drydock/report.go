package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print the result as JSON, and all else on standard error")
}

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// reported is a command whose result is printed as text or, with --json, as JSON. One that fails without a result prints only its `error`.
func reported[T fmt.Stringer](cmd *cobra.Command, work func(args []string) (*T, error)) {
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		result, err := work(args)
		switch out := cmd.OutOrStdout(); {
		case result != nil && *asJSON:
			return errors.Join(err, printJSON(out, result))
		case result != nil:
			fmt.Fprint(out, *result)
		case *asJSON:
			return errors.Join(err, printJSON(out, map[string]string{"error": errorText(err)}))
		}
		return err
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// progress is where a command says how it is getting on.
func progress(cmd *cobra.Command) io.Writer {
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON { // a command without the flag prints none
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}
