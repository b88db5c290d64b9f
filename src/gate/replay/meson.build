gate_sources += files(
  'html_replay.c',
  'html_run.c',
  'json.c',
  'judgement.c',
  'pins.c',
  'replay.c',
  'run.c',
  'shown.c',
  'text.c',
)
