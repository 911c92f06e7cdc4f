area_tests += [
  ['tour', files('tour.c'), {'cpu': 0, 'emulator': 0, 'cuda': 8}],
]

ptx_test = executable('ptx', 'ptx.c', dependencies: test_deps)
foreach backend : test_backends
  if backend != 'cpu'
    test('ptx', skip_without_gpu, args: [first_call, ptx_test],
      env: test_environments[backend], suite: [backend, area], timeout: test_timeout)
  endif
endforeach

if get_option('emulator')
  test('emulator', executable('emulator_test', 'emulator.c', dependencies: test_deps),
    env: test_environments['emulator'], suite: ['emulator', area], timeout: test_timeout)
endif

test('plans', executable('plans', 'plans.c', dependencies: suite_dep), suite: ['host', area], kwargs: host_test)
test('included', executable('included', 'included.c', dependencies: suite_dep),
  suite: ['host', area], kwargs: host_test)
test('disk_cache', executable('disk_cache', 'disk_cache.c', dependencies: test_deps),
  suite: ['host', area], kwargs: host_test)

nvrtc_test = executable('nvrtc', 'nvrtc.c', dependencies: suite_dep)
foreach shard : range(3)
  test('nvrtc-@0@'.format(shard), nvrtc_test, args: ['@0@'.format(shard), '3'],
    suite: ['host', area], kwargs: host_test)
endforeach
