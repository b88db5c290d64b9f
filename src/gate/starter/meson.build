gate_sources += files(
  'own_policy.c',
  'own_rules.c',
  'pack_policy.c',
  'starter.c',
  'survey.c',
)
