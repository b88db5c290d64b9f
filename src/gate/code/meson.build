gate_sources += files(
  'change_reader.c',
  'diff_header.c',
  'diff_hunks.c',
  'diff_names.c',
  'diff_places.c',
  'diff_prose.c',
  'diff_reader.c',
  'junit_reader.c',
)
