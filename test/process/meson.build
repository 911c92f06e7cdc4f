area_tests += [
  ['runtime', files('runtime.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['threads', files('threads.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
]
