area_tests += [
  ['stale', files('stale.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['stale_integers', files('stale_integers.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['stale_loops', files('stale_loops.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
]
