area_tests += [
  ['underflow_chains', files('chains.c'), {'cpu': 1, 'emulator': 2, 'cuda': 6}],
  ['underflow_programs', files('programs.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
]
