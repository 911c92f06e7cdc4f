if not mpc.found()
  subdir_done()
endif

complex_dep = declare_dependency(
  link_with: static_library('complex_numbers', 'numbers.c', dependencies: suite_dep))
area_tests += [
  ['complex_elementwise', files('elementwise.c'), {'cpu': 1, 'emulator': 4, 'cuda': 14}, complex_dep],
  ['complex_body', files('body.c'), {'cpu': 1, 'emulator': 1, 'cuda': 3}, complex_dep],
  ['complex_fft', files('fft.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}, complex_dep],
  ['complex_linalg', files('linalg.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}, complex_dep],
  ['complex_calls', files('calls.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}, complex_dep],
]
