area_tests += [
  ['bad_input', files('bad_input.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['stale', files('stale.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['stale_integers', files('stale_integers.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['stale_loops', files('stale_loops.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
]

wrapped = []
foreach name : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'posix_memalign', 'open_memstream', 'asprintf', 'free']
  wrapped += '-Wl,--wrap=' + name
endforeach
faults_test = executable('faults', 'faults.c', 'fault.c', link_args: wrapped, dependencies: suite_dep)
foreach backend : test_backends
  test('faults', faults_test, env: test_environments[backend], suite: [backend, area] + usual_tier[backend],
    timeout: test_timeout)
endforeach
