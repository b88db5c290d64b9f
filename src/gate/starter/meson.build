gate_sources += files(
  'glance.c',
  'own_policy.c',
  'own_rules.c',
  'pack_choice.c',
  'pack_policy.c',
  'starter.c',
  'survey.c',
)
