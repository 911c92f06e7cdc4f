area_tests += [
  ['arrays', files('arrays.c'), {'cpu': 1, 'emulator': 2, 'cuda': 2, 'quick': 2}],
  ['view_transfer', files('view_transfer.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['view_overlap', files('view_overlap.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['indices', files('indices.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['views', files('views.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
]

# Each of these fills the GPU.
longest_test = executable('longest', 'longest.c', dependencies: suite_dep)
foreach backend : test_backends
  foreach shard : range(2)
    test('longest-@0@'.format(shard), longest_test, args: ['@0@'.format(shard), '2'], is_parallel: backend != 'cuda',
      env: test_environments[backend], suite: [backend, area] + usual_tier[backend], timeout: test_timeout)
  endforeach
endforeach
