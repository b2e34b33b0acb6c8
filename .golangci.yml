version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
