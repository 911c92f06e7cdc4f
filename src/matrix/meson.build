sources += files(
  'diagonal.c',
  'factor.c',
  'product.c',
  'reduce.c',
  'solve.c',
  'steps.c',
)
