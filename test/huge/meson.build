area_tests += [
  ['huge_product', files('huge_product.c'), {'cpu': 1, 'emulator': 3, 'cuda': 7, 'quick': 1}],
  ['huge_linear', files('huge_linear.c'), {'cpu': 1, 'emulator': 2, 'cuda': 4, 'quick': 1}],
  ['huge_modular', files('huge_modular.c'), {'cpu': 1, 'emulator': 2, 'cuda': 4}],
  ['huge_division', files('huge_division.c'), {'cpu': 1, 'emulator': 2, 'cuda': 3}],
  ['huge_mersenne', files('huge_mersenne.c'), {'cpu': 1, 'emulator': 1, 'cuda': 3}],
  ['huge_convert', files('huge_convert.c'), {'cpu': 1, 'emulator': 1, 'cuda': 2}],
  ['huge_loops', files('huge_loops.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['huge_memory', files('huge_memory.c'), {'emulator': 1, 'cuda': 1}],
  ['field', files('field.c'), {'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['huge_shape', files('huge_shape.c'), {'host': 1}],
]

# The first shard fills the GPU, so it runs alone.
largest_test = executable('huge_largest', 'huge_largest.c', dependencies: suite_dep)
foreach shard : range(3)
  test('huge_largest-@0@'.format(shard), largest_test, args: ['@0@'.format(shard), '3'], is_parallel: shard != 0,
    env: test_environments['cuda'], suite: ['cuda', area, 'full'], timeout: test_timeout)
endforeach
