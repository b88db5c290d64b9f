cmocka = dependency('cmocka')
core_without_allocator = [
  gate.extract_objects(gate_sources, generated_sources),
  core.extract_objects(upper_sources, system_sources),
]

unit_tests = [
  'api',
  'api_allocation',
  'api_in_memory',
  'command_allocation',
  'hash_map',
  'hosts',
  'plugin_api',
  'position',
  'readers',
  'registry',
  'stack',
]

foreach name : unit_tests
  test(
    name,
    executable(
      'test_' + name,
      'test_@0@.c'.format(name),
      'harness.c',
      name == 'stack' ? 'small_stack.c' : [],
      arena_source,
      c_args: name == 'command_allocation' ? '-DARENA_UNPOOLED' : [],
      objects: core_without_allocator,
      include_directories: [includes, cli_includes],
      dependencies: [cmocka, library_deps, dependency('threads')],
    ),
    workdir: meson.project_source_root(),
    timeout: 300,
  )
endforeach

# With fixed addresses, a test can name the functions in which an allocation failed.
executable(
  'vetbox-failing',
  'failing_allocator.c',
  arena_source,
  c_args: '-DARENA_UNPOOLED',
  link_args: cc.get_supported_link_arguments('-no-pie'),
  objects: [core_without_allocator, vetbox.extract_all_objects(recursive: false)],
  include_directories: includes,
  dependencies: command_deps,
)

executable('colliding_keys', 'colliding_keys.c', include_directories: includes, link_with: core)

if has_box
  executable('refuse_call', 'refuse_call.c', dependencies: dependency('libseccomp'))
endif
