area_tests += [
  ['modular', files('modular.c'), {'cpu': 1, 'emulator': 6, 'cuda': 12}],
  ['integer_arithmetic', files('integer_arithmetic.c'), {'cpu': 1, 'emulator': 2, 'cuda': 12}],
  ['integer_division', files('integer_division.c'), {'cpu': 1, 'emulator': 2, 'cuda': 8, 'quick': 1}],
  ['integer_loops', files('integer_loops.c'), {'cpu': 1, 'emulator': 1, 'cuda': 9}],
  ['modular_calls', files('modular_calls.c'), {'cpu': 1, 'emulator': 2, 'cuda': 3, 'quick': 2}],
  ['modular_loops', files('modular_loops.c'), {'cpu': 1, 'emulator': 2, 'cuda': 3}],
  ['integer_transfer', files('integer_transfer.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['integer_refusals', files('integer_refusals.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['windows', files('windows.c'), {'host': 1}],
]
