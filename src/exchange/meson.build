sources += files(
  'devices.c',
  'pack.c',
  'sum.c',
)
