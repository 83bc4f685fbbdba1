export CGO_ENABLED := 0

GRID ?= grid.yaml
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PREFIX ?= $(HOME)/.local

GOLANGCI_VERSION := v2.15.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

# Python is for the interop tests, the script linters and the peers, never for the
# product. micromamba makes these environments, unless you name your own.
TEST_PYTHON ?= $(CURDIR)/.tools/test/bin/python
TRAINERS_PYTHON ?= $(CURDIR)/.tools/trainers/bin/python
BENCH_PYTHON ?= $(CURDIR)/.tools/bench/bin/python
PACKAGES := python=3.12 scipy pandas pyarrow gymnasium=1.2.3 box2d-py pygame
PACKAGES_test := python-duckdb ruff=0.16.9 mypy=1.20.0 shellcheck
PACKAGES_trainers := stable-baselines3 'pytorch=*=cpu*' tensorboard tensorboardx tyro wandb hydra-core absl-py
PACKAGES_bench := optuna stable-baselines3 'pytorch=*=cpu*' jax 'jaxlib=*=cpu*' mujoco-python imageio
SHELL_SCRIPTS := .ci/run slurm/array.sh scripts/bench/status scripts/dist scripts/emulate-avx512 scripts/notices/collect scripts/with-slurm

.PHONY: build run test install dist lint lint-scripts test-bits test-arm64 test-interop test-slurm bench

build:
	go build -ldflags "-X rlsweep/cmd/sweep/cli.version=$(VERSION)" -o bin/sweep ./cmd/sweep

run: build
	bin/sweep run "$(GRID)"

test:
	go test ./...

# The same bits on narrower instruction sets, and where the compiler may fuse multiply-adds.
test-bits:
	GODEBUG=cpu.avx512f=off go test -count=1 -run 'Digests|SideBySide' ./rl/agents ./physics
	GODEBUG=cpu.avx2=off go test -count=1 -run Digests ./rl/agents
	GOAMD64=v3 go test -run 'Digests|Replays|Fuses' ./rl/agents ./physics ./physics/exact ./sweep/internal/bayes

# NEON against its twins in Go, in an emulator.
test-arm64:
	GOARCH=arm64 go vet ./rl/internal/linalg
	GOARCH=arm64 go test -exec qemu-aarch64 ./rl/internal/linalg

install: build
	install -d "$(PREFIX)/bin"
	install bin/sweep "$(PREFIX)/bin/sweep"

dist:
	scripts/dist

lint: $(GOLANGCI)
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet -tags interop,slurm ./...
	$(GOLANGCI) run --build-tags interop,slurm

lint-scripts: $(TEST_PYTHON)
	$(TEST_PYTHON) -m ruff check $$(git ls-files '*.py')
	$(TEST_PYTHON) -m mypy $$(git ls-files '*.py')
	$(dir $(TEST_PYTHON))shellcheck $(SHELL_SCRIPTS)

test-interop: $(TEST_PYTHON) $(TRAINERS_PYTHON)
	SWEEP_PYTHON=$(TEST_PYTHON) SWEEP_TRAINERS_PYTHON=$(TRAINERS_PYTHON) go test -tags interop -run '^TestInterop' -count=1 ./...

test-slurm:
	go test -tags slurm -count=1 -parallel 4 -timeout 20m ./slurm

bench: build $(BENCH_PYTHON)
	$(BENCH_PYTHON) scripts/bench/main.py $(if $(TUNING),--tuning "$(TUNING)") $(if $(AGAINST),--against "$(AGAINST)") $(ROWS)

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(CURDIR)/.tools/%/bin/python:
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/$* --channel conda-forge $(PACKAGES) $(PACKAGES_$*)
