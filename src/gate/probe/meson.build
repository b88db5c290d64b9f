gate_sources += files(
  'census.c',
  'damage.c',
  'probe.c',
  'report.c',
  'sheet_damage.c',
  'sheet_specimen.c',
  'tree_specimen.c',
)
