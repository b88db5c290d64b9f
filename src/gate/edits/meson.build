gate_sources += files(
  'assertions.c',
  'edits.c',
  'gone_tests.c',
  'languages.c',
  'lexing.c',
  'losses.c',
  'roles.c',
  'signs.c',
  'statements.c',
  'study.c',
  'twins.c',
  'words.c',
)
