gate_sources += files(
  'crews.c',
  'day_network.c',
  'day_passes.c',
  'filled.c',
  'priced.c',
  'scheduled.c',
)
