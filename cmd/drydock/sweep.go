package main

import "github.com/spf13/cobra"

func sweepCommand() *cobra.Command { return &cobra.Command{Use: "sweep", Hidden: true} }
