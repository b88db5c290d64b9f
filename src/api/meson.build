gate_sources += files(
  'counts.c',
  'glance.c',
  'handles.c',
  'policy.c',
  'probe.c',
  'registry.c',
  'replay.c',
  'report.c',
  'review.c',
  'submission.c',
  'value.c',
)
upper_sources += files('sandbox.c')
