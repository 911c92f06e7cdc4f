sources += files(
  'arithmetic.c',
  'arrays.c',
  'call.c',
  'fft.c',
  'functions.c',
  'inspect.c',
  'linalg.c',
  'read.c',
  'transfer.c',
  'transform.c',
  'twiddles.c',
  'write.c',
)
