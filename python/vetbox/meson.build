modules = [
  '__init__.py',
  '__main__.py',
  '_box.py',
  '_command.py',
  '_errors.py',
  '_gate.py',
  '_model.py',
  '_native.pyi',
  '_orchestrator.py',
  '_paths.py',
  '_plugins.py',
  '_policy.py',
  '_probe.py',
  '_replay.py',
  '_report.py',
  '_retry.py',
  '_review.py',
  '_sandbox.py',
  '_session.py',
  '_tools.py',
  '_values.py',
  'checks.py',
  'cli.py',
  'dask.py',
  'py.typed',
]

python = import('python').find_installation(pure: false)
extension = python.extension_module(
  '_native',
  extension_sources,
  include_directories: include_directories('../../include'),
  link_with: core,
  dependencies: [
    python.dependency().as_system(),
    get_option('portable') ? command_deps : library_deps,
  ],
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  limited_api: '3.11',
  install: is_wheel,
  subdir: 'vetbox',
)

# The package starts its own copy of the command, so that it never depends on PATH.
custom_target(
  'own_command',
  input: vetbox,
  output: 'vetbox',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
  install: is_wheel,
  install_dir: python.get_install_dir() / 'vetbox',
)

# The tests import the package from the build folder.
if is_wheel
  python.install_sources(modules, subdir: 'vetbox')
else
  foreach name : modules
    import('fs').copyfile(name)
  endforeach
endif
