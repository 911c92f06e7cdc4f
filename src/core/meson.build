sources += files(
  'array.c',
  'backend.c',
  'limits.c',
  'parallel.c',
  'pool.c',
  'status.c',
  'worker.c',
)
