if has_box
  upper_sources += files(
    'command.c',
    'filter.c',
    'furnish.c',
    'init.c',
    'landlock.c',
    'machine.c',
    'mounts.c',
    'namespaces.c',
    'notice.c',
    'root.c',
    'scratch.c',
    'standard_input.c',
    'supervisor.c',
    'view.c',
    'watch.c',
    'watch_explain.c',
  )
else
  upper_sources += files('unavailable.c')
endif
