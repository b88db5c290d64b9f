if has_box
  upper_sources += files(
    'command.c',
    'control_group.c',
    'descendants.c',
    'files.c',
    'filter.c',
    'furnish.c',
    'init.c',
    'landlock.c',
    'lasting.c',
    'machine.c',
    'mounts.c',
    'namespaces.c',
    'notice.c',
    'prepare.c',
    'relock.c',
    'root.c',
    'scratch.c',
    'standard_input.c',
    'supervisor.c',
    'usher.c',
    'view.c',
    'watch.c',
    'watch_explain.c',
  )
else
  upper_sources += files('unavailable.c')
endif
