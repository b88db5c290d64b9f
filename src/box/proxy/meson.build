if has_box
  upper_sources += files(
    'client.c',
    'curl.c',
    'dial.c',
    'exchange.c',
    'http.c',
    'keyed_request.c',
    'mask.c',
    'proxy.c',
    'relay.c',
    'request.c',
    'serve_hosts.c',
    'serve_secret.c',
    'socks.c',
  )
endif
