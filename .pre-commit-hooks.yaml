# Give each use `files` and `args: [--policy, POLICY]`; see docs/guides/ci.md.
- id: vetbox
  name: vetbox validate
  description: Check documents against a policy. Builds vetbox, which needs its C libraries.
  entry: vetbox validate
  language: python
  files: '(?i)\.(json|jsonl|toml|ya?ml|csv|xlsx|xer|xml|pmxml)$'
  require_serial: true

- id: vetbox-system
  name: vetbox validate
  description: Check documents against a policy, with the vetbox that is on PATH.
  entry: vetbox validate
  language: system
  files: '(?i)\.(json|jsonl|toml|ya?ml|csv|xlsx|xer|xml|pmxml)$'
  require_serial: true
