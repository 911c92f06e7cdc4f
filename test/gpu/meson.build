area_tests += [
  ['tour', files('tour.c', 'stops.c'), {'cuda': 8}],
  ['watchdog', files('watchdog.c'), {'emulator': 1, 'cuda': 1}],
  ['plans', files('plans.c'), {'host': 1}],
  ['included', files('included.c'), {'host': 1}],
]

# One shard for each of enum table_part.
reach_test = executable('reach', 'reach.c', 'launched.c', 'stops.c',
  link_args: ['-Wl,--wrap=fpi_plain_kernel', '-Wl,--wrap=fpi_loop_source'], dependencies: suite_dep)
reach_shards = mpc.found() ? 4 : 3
foreach shard : range(get_option('emulator') ? reach_shards : 0)
  test('reach-@0@'.format(shard), reach_test, args: ['@0@'.format(shard), '4'],
    env: test_environments['emulator'], suite: ['emulator', area], timeout: test_timeout)
endforeach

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

test('disk_cache', executable('disk_cache', 'disk_cache.c', dependencies: test_deps),
  suite: ['host', area], kwargs: host_test)

nvrtc_test = executable('nvrtc', 'nvrtc.c', dependencies: suite_dep)
foreach shard : range(3)
  test('nvrtc-@0@'.format(shard), nvrtc_test, args: ['@0@'.format(shard), '3'],
    suite: ['host', area, 'full'], kwargs: host_test)
endforeach
