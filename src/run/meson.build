upper_sources += files(
  'config.c',
  'config_policies.c',
  'config_tables.c',
  'describe.c',
  'draft.c',
  'launch.c',
  'lock.c',
  'question.c',
  'records.c',
  'release.c',
  'session.c',
  'session_open.c',
)
