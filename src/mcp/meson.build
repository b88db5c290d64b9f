upper_sources += files(
  'brief_tool.c',
  'capture.c',
  'check_tool.c',
  'document_call.c',
  'methods.c',
  'probe_tool.c',
  'review_tools.c',
  'scope.c',
  'server.c',
  'tool.c',
  'validate_tool.c',
)
