# The command that `make install` installs. It loads the system's shared libraries, so that their
# security updates reach it. build/vetbox contains its libraries instead, and starts a little sooner.
executable(
  'vetbox',
  '../cli/main.c',
  include_directories: includes,
  link_with: core,
  dependencies: library_deps,
  install: true,
)

install_data('apparmor/vetbox', install_dir: get_option('datadir') / 'vetbox' / 'apparmor')
