area_tests += [
  ['sums', files('sums.c'), {'cpu': 1, 'emulator': 5, 'cuda': 11}],
  ['matmul', files('matmul.c'), {'cpu': 1, 'emulator': 1, 'cuda': 4, 'quick': 1}],
  ['sums_shapes', files('sums_shapes.c'), {'cpu': 1, 'emulator': 1, 'cuda': 2, 'quick': 1}],
  ['sums_long', files('sums_long.c'), {'cpu': 1, 'emulator': 1, 'cuda': 4}],
  ['sums_extremes', files('sums_extremes.c'), {'cpu': 1, 'emulator': 1, 'cuda': 2, 'quick': 1}],
  ['matmul_shapes', files('matmul_shapes.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['matmul_large', files('matmul_large.c'), {'cuda': 4}],
  ['matmul_memory', files('matmul_memory.c'), {'emulator': 1, 'cuda': 1}],
  ['factor_exact', files('factor_exact.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['factor_error', files('factor_error.c'), {'cpu': 1, 'emulator': 1, 'cuda': 3}],
  ['factor_bits', files('factor_bits.c'), {'emulator': 2, 'cuda': 7, 'quick': 1}],
  ['matmul_refusals', files('matmul_refusals.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
]
