upper_sources += files(
  'capture.c',
  'check_tool.c',
  'methods.c',
  'scope.c',
  'server.c',
  'tool.c',
  'validate_tool.c',
)
