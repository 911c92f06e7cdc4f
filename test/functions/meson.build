area_tests += [
  ['function', files('function.c'), {'cpu': 1, 'emulator': 8, 'cuda': 22}],
  ['function_loops', files('function_loops.c'), {'cpu': 1, 'emulator': 1, 'cuda': 2}],
  ['function_calls', files('function_calls.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['other_calls', files('other_calls.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['function_ports', files('function_ports.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['function_cores', files('function_cores.c'), {'emulator': 1, 'cuda': 1, 'quick': 1}],
]
