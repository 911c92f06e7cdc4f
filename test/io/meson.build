area_tests += [
  ['strings', files('strings.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['text', files('text.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['long_numerals', files('long_numerals.c'), {'cpu': 1}],
  ['formats', files('formats.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['signals', files('signals.c'), {'cpu': 1}],
  ['saved_streams', files('saved_streams.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['files', files('files.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
]
