# The ground and the gate's wing, with their part of the public header.
gate_sources = []
generated_sources = []

# The box's wing, and all that knows both wings.
upper_sources = []

# The C tests build the arena themselves, so that each of its allocations can fail.
arena_source = files('base/arena.c')

subdir('base')
subdir('base/system')
subdir('model')
subdir('formats')
subdir('gate/expr')
subdir('gate/formula')
subdir('gate/schedule')
subdir('gate/engine')
subdir('gate/compare')
subdir('gate/sheet')
subdir('gate/code')
subdir('gate/readers')
subdir('gate/schema')
subdir('gate/shape')
subdir('gate/drafts')
subdir('gate/edits')
subdir('gate/checks')
subdir('gate/auditors')
subdir('gate/policy')
subdir('gate/brief')
subdir('gate/trace')
subdir('gate/report')
subdir('gate/validate')
subdir('gate/probe')
subdir('gate/replay')
subdir('gate/review')
subdir('gate/starter')
subdir('api')

if not is_gate_alone
  subdir('box/shell')
  subdir('box/zones')
  subdir('box/commands')
  subdir('box/proxy')
  subdir('box/kernel')
  subdir('run/change')
  subdir('run')
  subdir('hook')
  subdir('mcp')
endif
