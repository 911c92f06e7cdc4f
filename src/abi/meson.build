kernel_files = files(
  'dialect.h',
  'functions.h',
  'huge.h',
  'matrix.h',
  'protocol.h',
  'random.h',
  'special.h',
  'windows.h',
)
