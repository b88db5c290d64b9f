gate_sources += files(
  'flags.c',
  'read.c',
  'readers.c',
  'text_readers.c',
)
