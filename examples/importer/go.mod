module example.com/importer

go 1.26.0

require github.com/drydock/drydock v0.0.0

// Outside this repository, drop this line and `go get github.com/drydock/drydock`.
replace github.com/drydock/drydock => ../..
