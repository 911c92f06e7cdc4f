area_tests += [
  ['devices', files('devices.c'), {'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['streams', files('streams.c'), {'cuda': 1}],
  ['cgroups', files('cgroups.c'), {'cpu': 1}],
  ['runtime', files('runtime.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['threads', files('threads.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
]

# OpenMP reads its settings as a process starts.
pool_test = executable('pool', 'pool.c', dependencies: suite_dep)
foreach name, settings : {
  'pool': {},
  'pool-polling': {'OMP_WAIT_POLICY': 'active', 'GOMP_SPINCOUNT': '0'},
  'pool-close': {'OMP_PROC_BIND': 'close'},
  'pool-spread': {'OMP_PROC_BIND': 'spread'},
  'pool-master': {'OMP_PROC_BIND': 'master'},
}
  test(name, pool_test, env: test_environments['cpu'] + settings, suite: ['cpu', area], timeout: test_timeout)
endforeach

foreach backend : test_backends
  test('process', skip_without_gpu, args: [first_call, files('process.sh'), first_call],
    env: test_environments[backend], suite: [backend, area] + usual_tier[backend], timeout: test_timeout)
endforeach
