gate_sources += files(
  'chart_audit.c',
  'chart_axis.c',
  'chart_budget.c',
  'chart_schedule.c',
  'feedback.c',
  'github.c',
  'grade.c',
  'html.c',
  'html_findings.c',
  'html_frame.c',
  'html_page.c',
  'in_memory.c',
  'json.c',
  'junit.c',
  'markup.c',
  'report.c',
  'rows.c',
  'sarif.c',
  'source.c',
  'tally.c',
  'text.c',
)

generated_sources += custom_target(
  input: [meson.project_source_root() / 'scripts/embed_text.py', 'html_style.css'],
  output: 'html_style.c',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'],
)
