- id: amrtool-check
  name: amrtool check
  description: Find the graphs that break AMR's rules.
  entry: amrtool check
  language: python
  files: \.amr(\.gz)?$
  require_serial: true
