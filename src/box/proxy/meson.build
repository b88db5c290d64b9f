if has_box
  upper_sources += files(
    'client.c',
    'proxy.c',
    'relay.c',
    'request.c',
  )
endif
