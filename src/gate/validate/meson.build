gate_sources += files(
  'batch.c',
  'bundled.c',
  'document.c',
  'document_list.c',
  'judging.c',
  'judging_lines.c',
  'loaded_policy.c',
  'policy_test.c',
  'references.c',
  'today.c',
  'validate.c',
)
