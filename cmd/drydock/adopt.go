package main

import "github.com/spf13/cobra"

func adoptCommand() *cobra.Command { return &cobra.Command{Use: "adopt", Hidden: true} }
