if has_box
  library_sources += files(
    'client.c',
    'proxy.c',
    'relay.c',
    'request.c',
  )
endif
