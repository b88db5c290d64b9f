upper_sources += files(
  'braces.c',
  'compound.c',
  'conditions.c',
  'escapes.c',
  'expansions.c',
  'lists.c',
  'redirects.c',
  'scanner.c',
  'words.c',
)
