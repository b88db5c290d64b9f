# The WebAssembly module. It exports the gate's part of vetbox.h, and imports what host.h declares.
executable(
  'vetbox',
  'host_files.c',
  'host_folders.c',
  'host_system.c',
  meson.project_source_root() / 'cli/gate_commands.c',
  plain_system_sources,
  c_args: posix_alone,
  name_suffix: 'wasm',
  objects: gate_objects,
  link_args: [
    '-mexec-model=reactor',
    '-rdynamic',
    '-s',
    '-Wl,-z,stack-size=8388608', # OWN_STACK_BYTES
  ],
  include_directories: includes,
  dependencies: command_deps,
  gnu_symbol_visibility: 'hidden',
)
