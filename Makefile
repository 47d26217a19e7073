# `make help` says what each target does.
CONFIG ?= $(or $(DRYDOCK_CONFIG),drydock.yaml)

export CHECKPOINT_DISABLE := 1
export DISABLE_VERSION_CHECK := true

DRYDOCK := bin/drydock
WITH := $(DRYDOCK) tools run
# The tests reach nothing but loopback.
TEST := AWS_EC2_METADATA_DISABLED=true $(WITH) deploy,rehearse,nomad,lint -- go test

.PHONY: help build tools synth rehearse deploy destroy lint test test-full snapshots bindings instances
.NOTPARALLEL:

help:
	@cat help

build:
	@go build -o $(DRYDOCK) ./cmd/drydock

tools: build
	@$(DRYDOCK) tools install

synth: build
	@DRYDOCK_CONFIG="$(CONFIG)" $(WITH) deploy -- go run .

rehearse: build
	@$(DRYDOCK) rehearse --config "$(CONFIG)" $(FLAGS)

deploy: build
	@$(DRYDOCK) deploy --config "$(CONFIG)" $(FLAGS) $(STACK)

destroy: build
	@$(DRYDOCK) destroy --config "$(CONFIG)" $(FLAGS) $(STACK)

lint: build
	go vet -tags engine,rehearsal ./...
	$(WITH) lint -- golangci-lint run
	$(WITH) lint -- shellcheck .ci/run $$(find internal -name '*.sh')

test: lint
	$(TEST) -tags engine ./...
	$(TEST) -tags rehearsal -count 1 -timeout 30m -v -run '^TestRehearseDefault$$' ./test/rehearsal

test-full: test
	$(TEST) -tags rehearsal -count 1 -timeout 120m -parallel 3 -v -skip '^TestRehearseDefault$$' ./test/rehearsal
	$(TEST) -tags rehearsal -count 1 -timeout 30m -v ./test/nomad

snapshots:
	go test . -run '^Test(Snapshots|Reference)$$' -update

bindings: build
	$(WITH) deploy -- go run ./internal/bindgen

instances: build
	$(DRYDOCK) tools install rehearse
	go run ./internal/instances/generate "$${DRYDOCK_TOOLS:-.tools}/rehearse"
