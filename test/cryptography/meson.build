area_tests += [
  ['curves', files('curves.c'), {'cpu': 1, 'emulator': 2, 'cuda': 3}],
  ['rsa', files('rsa.c'), {'cpu': 1, 'emulator': 2, 'cuda': 3}],
]
