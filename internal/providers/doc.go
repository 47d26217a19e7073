// Package providers holds, in the folders below it, cdktf bindings for the
// types that types.txt lists. They have the API of the prebuilt bindings and
// are remade by internal/gen/bindgen; do not edit them.
package providers
