gate_sources += files(
  'fill.c',
  'review.c',
)
