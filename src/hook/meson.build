upper_sources += files(
  'blocks.c',
  'clients.c',
  'event.c',
  'hook.c',
  'install.c',
  'patch.c',
  'permission.c',
  'settings.c',
  'tools.c',
)
