version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable: [errorlint, funlen, gocognit, misspell, nolintlint, revive, unconvert, usetesting]
  settings:
    errcheck:
      # Printing goes through buffers whose error is checked when they are flushed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    funlen: {lines: 70, statements: 50}
    gocognit: {min-complexity: 30}
    misspell: {ignore-rules: [clas, rela]} # types of record
    nolintlint: {require-explanation: true, require-specific: true}
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: unexported-return
        - name: unused-parameter
  exclusions:
    rules:
      # A failed Close of something that was only read loses nothing. Writers go through safefile, which checks.
      - linters: [errcheck]
        source: 'defer \S+\.Close\(\)'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
