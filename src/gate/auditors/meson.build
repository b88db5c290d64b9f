gate_sources += files(
  'budget.c',
  'safety.c',
)
