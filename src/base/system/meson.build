library_sources += files(
  'errand.c',
  'file.c',
  'output.c',
  'pipeline.c',
  'process.c',
  'signature.c',
  'staged_file.c',
)
