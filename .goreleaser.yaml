version: 2
project_name: gardefou

builds:
  - main: ./cmd/gardefou
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X {{ .ModulePath }}/internal/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*, docs, examples]

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    description: Auto mode for coding agents
    homepage: https://{{ .ModulePath }}
    maintainer: The gardefou authors
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - src: LICENSE
        dst: /usr/share/doc/gardefou/copyright
      - src: examples/first-run.jsonl
        dst: /usr/share/doc/gardefou/examples/first-run.jsonl

checksum:
  name_template: checksums.txt
