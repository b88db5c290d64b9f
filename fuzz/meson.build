executable(
  'fuzz',
  files(
    'documents.c',
    'formulas.c',
    'judge.c',
    'languages.c',
    'main.c',
    'shell.c',
    'trace.c',
    'zip.c',
  ),
  has_box ? files('proxy.c') : [],
  c_args: has_box ? ['-DFUZZ_HAS_BOX'] : [],
  link_args: '-fsanitize=fuzzer',
  include_directories: includes,
  link_with: core,
  dependencies: library_deps,
)
