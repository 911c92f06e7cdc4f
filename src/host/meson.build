sources += files(
  'compare.c',
  'evaluate.c',
  'export.c',
  'function.c',
  'generate.c',
  'memory.c',
  'neighbour.c',
  'quotient.c',
  'root.c',
  'round.c',
  'scaled.c',
  'value.c',
)
