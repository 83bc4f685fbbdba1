version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - forbidigo
    - misspell
    - nilerr
    - unconvert
  settings:
    errcheck:
      # A failed write to the terminal has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      forbid:
        - pattern: ^math\.(A?(Sin|Cos|Tan|sin|cos|tan)(h|2|cos)?|Log1p|Log2|Expm1|Exp2|Erf.*|Cbrt)$|\.(Norm|Exp)Float64$
          msg: its last bit depends on the build; use physics/exact
  exclusions:
    rules:
      - { linters: [forbidigo], path-except: "^(rl|physics)/" }
      - { linters: [forbidigo], path: "(_test|draw)\\.go$|nntest|/generate/" }
formatters:
  enable:
    - gofmt
