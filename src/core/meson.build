sources += files(
  'array.c',
  'backend.c',
  'format.c',
  'limits.c',
  'marks.c',
  'parallel.c',
  'pool.c',
  'replacement.c',
  'shape.c',
  'status.c',
  'thread.c',
  'worker.c',
)
