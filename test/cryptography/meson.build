area_tests += [
  ['curves', files('curves.c'), {'cpu': 1, 'emulator': 2, 'cuda': 3}],
  ['rsa', files('rsa.c', 'keys.c'), {'cpu': 1, 'emulator': 2, 'cuda': 3, 'quick': 1}],
  ['coefficient', files('coefficient.c', 'keys.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['powm_sec', files('powm_sec.c'), {'cpu': 1, 'emulator': 2, 'cuda': 4}],
]

# Valgrind cannot run a sanitized program.
if get_option('b_sanitize') == 'none'
  area_tests += [['constant_time', files('constant_time.c', 'keys.c'), {'cpu': 1, 'emulator': 2}]]
endif

wiping_test = executable('wiping', 'wiping.c', 'keys.c', link_args: '-Wl,--wrap=free', dependencies: suite_dep)
foreach backend : test_backends
  test('wiping', wiping_test, env: test_environments[backend], suite: [backend, area] + usual_tier[backend],
    timeout: test_timeout)
endforeach

test('registers', executable('registers', 'registers.c', dependencies: suite_dep),
  suite: ['host', area, 'full'], kwargs: host_test)
