gate_sources += files(
  'flags.c',
  'read.c',
)
