export CGO_ENABLED := 0

GRID ?= grid.yaml
PREFIX ?= $(HOME)/.local
GOLANGCI_VERSION := v2.15.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

.PHONY: build run test lint install

build:
	go build -o bin/sweep ./cmd/sweep

run: build
	bin/sweep run $(GRID)

test:
	go test ./...

lint: $(GOLANGCI)
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	$(GOLANGCI) run

install: build
	install -d "$(PREFIX)/bin"
	install bin/sweep "$(PREFIX)/bin/sweep"

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
