version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - nilerr
    - revive
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
