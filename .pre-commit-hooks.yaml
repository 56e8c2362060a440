- id: amrtool-check
  name: amrtool check
  description: Find the graphs that break AMR's rules.
  entry: amrtool check --skip-other-files
  language: python
  files: (?i)\.(amr|penman|txt)(\.gz)?$
  require_serial: true
