sources += files(
  'array.c',
  'backend.c',
  'limits.c',
  'marks.c',
  'parallel.c',
  'pool.c',
  'status.c',
  'thread.c',
  'worker.c',
)
