sources += files(
  'link.c',
  'loop_check.c',
  'op.c',
  'operations.c',
  'overlap.c',
  'recording.c',
  'reduction.c',
  'secret.c',
  'team.c',
  'transfer.c',
)
