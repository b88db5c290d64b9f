project(
  'vetbox',
  'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>=1.3',
  default_options: ['c_std=c11', 'optimization=3', 'debug=false', 'warning_level=3'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DVETBOX_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-fstack-protector-strong',
    '-ffp-contract=off', # a formula must round alike on every processor
  ),
  language: 'c',
)

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-recover=all', language: 'c')
endif

library_deps = []
command_deps = []

# The sanitizers' records need half a million relocations, which would double the time of each start.
if get_option('b_sanitize') != 'none'
  command_deps += declare_dependency(link_args: cc.get_supported_link_arguments('-no-pie'))
endif
is_gate_alone = get_option('gate_alone')
has_box = get_option('box').require(host_machine.system() == 'linux').allowed() and not is_gate_alone
packages = ['nettle', 'libpcre2-8', 'libutf8proc', 'expat', 'zlib', 'yaml-0.1']
packages += has_box ? ['libseccomp'] : []

is_wheel = get_option('wheel')
if get_option('pinned_sources')
  subdir('cross')
  library_deps += pinned_libraries
  command_deps += pinned_libraries
else
  has_libraries = not has_box or cc.has_header('curl/curl.h')
  if is_wheel
    has_libraries = has_libraries and import('python').find_installation().dependency(required: false).found()
  endif
  foreach name : packages
    has_libraries = has_libraries and dependency(name, required: false).found()
  endforeach
  if not has_libraries
    line = run_command('scripts/setup', '--print', is_wheel ? ['wheel'] : [], check: false).stdout().strip()
    error('a system library is missing. Install it, and build again:\n\n    ' + line + '\n')
  endif

  # What is installed from source uses shared libraries, so that their security updates reach it.
  uses_archives = is_wheel ? get_option('portable') : get_option('archives')
  foreach name : packages
    library_deps += dependency(name)
    command_deps += dependency(name, static: uses_archives)
  endforeach
endif

maths = cc.find_library('m', required: false)
library_deps += maths
command_deps += maths

header_deps = []
foreach dep : library_deps
  header_deps += dep.partial_dependency(compile_args: true, includes: true, sources: true)
endforeach

subdir('src')
subdir('cli')
subdir('policies')

embed_policies = files('scripts/embed_policies.py')
generated_sources += custom_target(
  input: [embed_policies, policy_files],
  output: 'bundled_policies.c',
  command: [find_program('python3'), '@INPUT0@', '@OUTPUT@', policy_files],
)

includes = include_directories('include', 'src')
compiled_alike = {
  'include_directories': includes,
  'dependencies': header_deps,
  'gnu_symbol_visibility': 'hidden',
}

# The gate's wing leaves the system layer open. On the plain one, which is compiled with nothing but
# POSIX in sight, it is a command of its own.
gate = static_library('gate', gate_sources, arena_source, generated_sources, kwargs: compiled_alike)
gate_objects = gate.extract_all_objects(recursive: false)
posix_alone = ['-U_GNU_SOURCE', '-D_XOPEN_SOURCE=700']
if host_machine.system() == 'wasi'
  subdir('js/module')
elif is_gate_alone or get_option('tests')
  executable(
    'vetbox-gate',
    'cli/gate_commands.c',
    'cli/main.c',
    plain_system_sources,
    temporary_file_source,
    c_args: posix_alone,
    include_directories: includes,
    objects: gate_objects,
    dependencies: command_deps,
  )
endif
if is_gate_alone
  subdir_done()
endif

# Only the proxy's process loads libcurl, so it is not linked.
if has_box
  library_deps += dependency('dl')
  command_deps += dependency('dl')
endif
library_deps += dependency('threads')
command_deps += dependency('threads')
core = static_library(
  'core',
  upper_sources,
  system_sources,
  allocator_source,
  objects: gate_objects,
  kwargs: compiled_alike,
)
if get_option('fuzz')
  subdir('fuzz')
  subdir_done()
endif

cli_includes = include_directories('cli')
vetbox = executable(
  'vetbox',
  'cli/main.c',
  include_directories: includes,
  link_with: core,
  dependencies: command_deps,
  install: is_wheel,
)

if is_wheel or get_option('tests')
  subdir('python/extension')
  subdir('python/vetbox')
endif
if is_wheel
  subdir_done()
endif

subdir('packaging')

symbol_versions = meson.current_source_dir() / 'src/api/vetbox.map'
libvetbox = shared_library(
  'vetbox',
  link_args: cc.get_supported_link_arguments('-Wl,--version-script=' + symbol_versions),
  link_depends: symbol_versions,
  link_whole: core,
  dependencies: library_deps,
  soversion: 0,
  install: true,
)

objcopy = find_program('objcopy', required: false)
if objcopy.found()
  custom_target(
    input: core,
    output: 'libvetbox.a',
    command: [find_program('scripts/seal-archive'), objcopy, find_program('ar'), '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: get_option('libdir'),
  )
endif

if meson.can_run_host_binaries()
  foreach kind, place : {
    'man': ['vetbox.1', get_option('mandir') / 'man1'],
    'bash': ['vetbox.bash', get_option('datadir') / 'bash-completion' / 'completions'],
    'zsh': ['_vetbox', get_option('datadir') / 'zsh' / 'site-functions'],
  }
    custom_target(
      output: place[0],
      command: [vetbox, 'generate', kind],
      capture: true,
      install: true,
      install_dir: place[1],
    )
  endforeach
endif

install_headers('include/vetbox.h')
install_data('LICENSE', 'NOTICE.md', install_dir: get_option('datadir') / 'doc' / 'vetbox')
install_data(policy_files, install_dir: get_option('datadir') / 'vetbox' / 'policies')
import('pkgconfig').generate(
  libvetbox,
  libraries_private: library_deps,
  description: 'Checks what an agent produced against a policy, and keeps a replayable trace',
)

if get_option('tests')
  subdir('tests/unit')
  subdir('tests/errata')
endif
