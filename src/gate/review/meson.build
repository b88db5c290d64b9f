gate_sources += files(
  'comparison_page.c',
  'fill.c',
  'review.c',
)

generated_sources += custom_target(
  input: [meson.project_source_root() / 'scripts/embed_text.py', 'comparison_style.css'],
  output: 'comparison_style.c',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'],
)
