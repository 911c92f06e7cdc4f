sources += files(
  'arithmetic.c',
  'bytes.c',
  'call.c',
  'crt.c',
  'curve.c',
  'init.c',
  'modular.c',
  'mpz.c',
  'secret.c',
  'string.c',
  'transfer.c',
)
