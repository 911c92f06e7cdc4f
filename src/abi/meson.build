kernel_files = files(
  'body.h',
  'dialect.h',
  'functions.h',
  'huge.h',
  'matrix.h',
  'multimodular.h',
  'protocol.h',
  'random.h',
  'shape.h',
  'special.h',
  'windows.h',
)
