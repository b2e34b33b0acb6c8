version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [gocyclo, lll]
  settings:
    gocyclo:
      min-complexity: 20
    lll:
      line-length: 140
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules] # a client's dependency ships Go code
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
