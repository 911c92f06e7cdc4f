sources += files(
  'lines.c',
  'link.c',
  'loop_check.c',
  'loop_indices.c',
  'op.c',
  'operations.c',
  'overlap.c',
  'recording.c',
  'reduction.c',
  'secret.c',
  'team.c',
  'transfer.c',
)
