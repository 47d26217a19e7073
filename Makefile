# `make help` says what each target does.
CONFIG ?= $(or $(DRYDOCK_CONFIG),drydock.yaml)

export CHECKPOINT_DISABLE := 1
export DISABLE_VERSION_CHECK := true
# The linter's cache holds absolute paths, so one shared with another checkout reports that checkout's files.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache

# Inlining, and describing the code for a debugger, is half of a first build. Only the standard library gains much by inlining.
export GOFLAGS += -ldflags=-s '-gcflags=all=-dwarf=false -l' -gcflags=std=-dwarf=false
export CGO_ENABLED := 0
# The compiler spends a fifth of its time collecting garbage.
COMPILING := GOGC=400 GOMEMLIMIT=3GiB
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST := dist

DRYDOCK := bin/drydock
BUILD := $(COMPILING) go build -o $(DRYDOCK) ./cmd/drydock
WITH := $(DRYDOCK) tools run
# The tests reach nothing but loopback.
TEST := AWS_EC2_METADATA_DISABLED=true $(WITH) deploy,rehearse,nomad,lint,scan -- go test

# The rehearsals that `make test` runs; `make test-full` runs the others.
IN_CI := '^(TestRehearseEverything|TestRehearsingProductionCodeTouchesNothingOfIt|TestPlainCDKTFDeploysStackByStackAndIsGuarded)$$'

.PHONY: help build cross release tools synth check rehearse plan deploy destroy lint test test-full bench snapshots scans mistakes bindings arguments instances facts
.NOTPARALLEL:

help:
	@cat help

build:
	@$(BUILD)

cross:
	for platform in $(PLATFORMS); do GOOS=$${platform%/*} GOARCH=$${platform#*/} $(COMPILING) go build -o /dev/null ./cmd/drydock || exit; done

release: build
	@$(COMPILING) scripts/release.sh $(DRYDOCK) "$(DIST)" $(PLATFORMS)

tools: build
	@$(DRYDOCK) tools install

synth: build
	@DRYDOCK_CONFIG="$(CONFIG)" $(WITH) deploy -- go run .

check: build
	@$(DRYDOCK) check --config "$(CONFIG)" $(FLAGS)

# The first time, the modules are downloaded and the tools installed while drydock compiles.
rehearse:
	@if [ ! -e $(DRYDOCK) ]; then \
	  go list -deps ./cmd/drydock >/dev/null 2>&1 & \
	  $(COMPILING) go build -o bin/ahead ./internal/sys/tools/ahead && { bin/ahead & }; \
	fi; $(BUILD) && wait
	@$(DRYDOCK) rehearse --config "$(CONFIG)" $(FLAGS)

plan: build
	@$(DRYDOCK) plan --config "$(CONFIG)" $(FLAGS)

deploy: build
	@$(DRYDOCK) deploy --config "$(CONFIG)" $(FLAGS) $(STACK)

destroy: build
	@$(DRYDOCK) destroy --config "$(CONFIG)" $(FLAGS) $(STACK)

lint: build
	go vet -tags engine,rehearsal,table ./...
	$(WITH) lint -- golangci-lint run
	$(WITH) lint -- sh -c 'cd examples/importer && golangci-lint run'
	$(WITH) lint -- shellcheck .ci/run scripts/*.sh $$(find internal -name '*.sh')

test: lint cross
	$(TEST) -tags engine -timeout 30m ./...
	$(TEST) -C examples/importer .
	$(TEST) -tags rehearsal -count 1 -timeout 30m -v -run $(IN_CI) ./test/rehearsal

test-full: test
	$(TEST) -tags rehearsal -count 1 -timeout 120m -parallel 3 -v -skip $(IN_CI) ./test/rehearsal
	$(TEST) -tags rehearsal -count 1 -timeout 60m -v ./test/nomad ./test/library
	$(TEST) -tags engine,rehearsal -count 1 -timeout 30m -v -run Archived ./test/engine
	$(TEST) -tags engine,rehearsal -count 1 -timeout 60m -run SameFindings ./test/terraform

bench: build
	go test -run '^$$' -bench Release -benchtime 5x -timeout 90m -v ./test/bench
	$(TEST) -run '^$$' -bench App -benchtime 15x ./test/bench
	$(TEST) -tags engine -run '^$$' -bench Check -benchtime 5x ./test/terraform
	$(TEST) -tags rehearsal -run '^$$' -bench Deploy -benchtime 1x -timeout 60m ./test/rehearsal

snapshots:
	go test ./internal/catalog/addon -update # first, since the rest embeds it
	go test . ./test/docs ./cmd/drydock ./preflight ./internal/analysis/picture ./test/promises -run 'Snapshots|Reference|Schema|Promised|RulesPage|Everything|GoAPI|Addresses|RuleIDs' -update
	cd examples/importer && go mod tidy && go test . -update

scans: build
	$(TEST) -tags engine -timeout 30m ./test/engine -run Scanners -update

mistakes: build
	DRYDOCK_BIN="$(CURDIR)/$(DRYDOCK)" $(TEST) -tags table -count 1 -timeout 120m -parallel 3 -v ./test/table -update

bindings: build
	$(WITH) deploy -- go run ./internal/gen/bindgen

arguments: build
	$(WITH) deploy -- go run ./internal/gen/bindgen internal/catalog/arguments

instances: build
	for table in instancetable hyperpodtypes; do \
	  $(WITH) rehearse -- sh -c 'go run ./internal/gen/$$0 "$$(dirname "$$(command -v moto_server)")/.."' $$table || exit; \
	done

facts:
	go run ./internal/gen/factgen "$(SOURCES)" $(ONLY)
