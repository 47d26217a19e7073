// Package terraform tests `drydock check` and `drydock graph` on root modules and plans, with the real engines.
package terraform
