area_tests += [
  ['shape_calls', files('calls.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['shape_reductions', files('reductions.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['shape_views', files('views.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['shape_files', files('files.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
]
