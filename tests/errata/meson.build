# The command, the extension and a C test of a later vetbox. corrections.c says how it is made. Its
# only bundled policy is one with two editions.
editions = files('permits.toml', 'permits@1.toml')
corrected = declare_dependency(
  sources: [
    files('corrections.c'),
    custom_target(
      input: [embed_policies, editions],
      output: 'bundled_policies.c',
      command: [find_program('python3'), '@INPUT0@', '@OUTPUT@', editions],
    ),
  ],
  link_args: '-Wl,--wrap=nonempty_check,--wrap=safety_auditor,--wrap=json_file_read,--wrap=policy_compile',
  link_with: core,
  include_directories: includes,
  dependencies: library_deps,
)

executable('vetbox', objects: vetbox.extract_all_objects(recursive: false), dependencies: corrected)
shared_module(
  '_native.abi3',
  objects: extension.extract_all_objects(recursive: false),
  name_prefix: '',
  dependencies: corrected,
)
test(
  'errata',
  executable(
    'test_errata',
    'test_errata.c',
    '../unit/harness.c',
    include_directories: '../unit',
    dependencies: [corrected, cmocka],
  ),
  workdir: meson.project_source_root(),
)
