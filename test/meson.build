# docs/testing.md says what each test covers, and how to add one.

# Tests pass null buffers on purpose, which the header's attributes would make undefined.
test_deps = [fpa_internal_dep, check, declare_dependency(compile_args: '-DFPA_BUILDING')]
test_support = static_library('test_support',
  'support/address_space.c',
  'support/batch.c',
  'support/cpu_child.c',
  'support/device_memory.c',
  'support/exact.c',
  'support/factors.c',
  'support/families.c',
  'support/families_function.c',
  'support/families_fused.c',
  'support/families_matrix.c',
  'support/families_modular.c',
  'support/families_number.c',
  'support/families_product.c',
  'support/families_quotient.c',
  'support/families_rint.c',
  'support/families_sum.c',
  'support/families_terms.c',
  'support/function_limits.c',
  'support/functions.c',
  'support/huge_integers.c',
  'support/huge_products.c',
  'support/huge_trial.c',
  'support/import.c',
  'support/integer_families.c',
  'support/integer_loops.c',
  'support/integer_operations.c',
  'support/integer_trial.c',
  'support/integers.c',
  'support/known_curves.c',
  'support/manner.c',
  'support/matrices.c',
  'support/meter.c',
  'support/modular_trial.c',
  'support/numbers.c',
  'support/operations.c',
  'support/oracle.c',
  'support/placed.c',
  'support/plan.c',
  'support/product_trial.c',
  'support/random.c',
  'support/reduction_trial.c',
  'support/refusal.c',
  'support/script_calls.c',
  'support/script_draw.c',
  'support/script_run.c',
  'support/small_arrays.c',
  'support/solve.c',
  'support/suite.c',
  'support/totals.c',
  'support/trial.c',
  'support/unchecked.c',
  'support/values.c',
  'support/vary.c',
  dependencies: test_deps)
suite_dep = declare_dependency(link_with: test_support, include_directories: '.', dependencies: test_deps,
  compile_args: '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data'))

test_backends = ['cpu']
if get_option('emulator')
  test_backends += 'emulator'
endif
test_backends += 'cuda'

# Tests already run side by side, so each gets two threads, which sleep when idle.
test_environments = {}
foreach backend : test_backends
  test_environments += {backend: {
    'FPA_BACKEND': backend,
    'FPA_CACHE_DIR': meson.current_build_dir() / 'kernel-cache',
    'OMP_NUM_THREADS': '2',
    'OMP_WAIT_POLICY': 'passive',
  }}
endforeach
test_timeout = 1800

# Each program with its count of shards on each back end, the longest first. A shard is a process with part of the work.
sharded_tests = [
  ['arithmetic',         {'cpu': 2, 'emulator': 20, 'cuda': 24}],
  ['derived',            {'cpu': 1, 'emulator': 8, 'cuda': 12}],
  ['function',           {'cpu': 1, 'emulator': 4, 'cuda': 11}],
  ['function_loops',     {'cpu': 1, 'emulator': 1, 'cuda': 2}],
  ['function_calls',     {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['function_ports',     {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['function_cores',     {'cpu': 0, 'emulator': 1, 'cuda': 1}],
  ['recordings',         {'cpu': 1, 'emulator': 6, 'cuda': 14}],
  ['modular',            {'cpu': 1, 'emulator': 6, 'cuda': 12}],
  ['integer_arithmetic', {'cpu': 1, 'emulator': 2, 'cuda': 12}],
  ['integer_division',   {'cpu': 1, 'emulator': 2, 'cuda': 8}],
  ['integer_loops',      {'cpu': 1, 'emulator': 1, 'cuda': 9}],
  ['long_arrays',        {'cpu': 0, 'emulator': 1, 'cuda': 13}],
  ['scalar_divisor',     {'cpu': 0, 'emulator': 3, 'cuda': 6}],
  ['huge_product',       {'cpu': 1, 'emulator': 3, 'cuda': 7}],
  ['huge_linear',        {'cpu': 1, 'emulator': 2, 'cuda': 4}],
  ['huge_modular',       {'cpu': 1, 'emulator': 2, 'cuda': 4}],
  ['huge_division',      {'cpu': 1, 'emulator': 2, 'cuda': 3}],
  ['huge_mersenne',      {'cpu': 1, 'emulator': 1, 'cuda': 3}],
  ['huge_convert',       {'cpu': 1, 'emulator': 1, 'cuda': 2}],
  ['huge_loops',         {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['huge_memory',        {'cpu': 0, 'emulator': 1, 'cuda': 1}],
  ['sums',               {'cpu': 1, 'emulator': 5, 'cuda': 11}],
  ['matmul',             {'cpu': 1, 'emulator': 1, 'cuda': 4}],
  ['sums_shapes',        {'cpu': 1, 'emulator': 1, 'cuda': 2}],
  ['sums_long',          {'cpu': 1, 'emulator': 1, 'cuda': 4}],
  ['sums_extremes',      {'cpu': 1, 'emulator': 1, 'cuda': 2}],
  ['matmul_shapes',      {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['matmul_large',       {'cpu': 0, 'emulator': 0, 'cuda': 4}],
  ['matmul_memory',      {'cpu': 0, 'emulator': 1, 'cuda': 1}],
  ['factor_exact',       {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['factor_error',       {'cpu': 1, 'emulator': 1, 'cuda': 3}],
  ['factor_bits',        {'cpu': 0, 'emulator': 1, 'cuda': 3}],
  ['matmul_refusals',    {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['modular_calls',      {'cpu': 1, 'emulator': 2, 'cuda': 3}],
  ['modular_loops',      {'cpu': 1, 'emulator': 2, 'cuda': 3}],
  ['arrays',             {'cpu': 1, 'emulator': 2, 'cuda': 2}],
  ['special',            {'cpu': 1, 'emulator': 3, 'cuda': 3}],
  ['machine',            {'cpu': 1, 'emulator': 3, 'cuda': 3}],
  ['export',             {'cpu': 1, 'emulator': 2, 'cuda': 3}],
  ['generated',          {'cpu': 1, 'emulator': 1, 'cuda': 2}],
  ['precision',          {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['transfer',           {'cpu': 1, 'emulator': 2, 'cuda': 2}],
  ['exhaustive',         {'cpu': 1, 'emulator': 3, 'cuda': 3}],
  ['compare',            {'cpu': 1, 'emulator': 2, 'cuda': 2}],
  ['ports',              {'cpu': 1, 'emulator': 2, 'cuda': 2}],
  ['loops',              {'cpu': 1, 'emulator': 2, 'cuda': 2}],
  ['integer_transfer',   {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['view_transfer',      {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['view_overlap',       {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['views',              {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['loop_refusals',      {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['soak',               {'cpu': 1, 'emulator': 0, 'cuda': 0}],
  ['bad_input',          {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['integer_refusals',   {'cpu': 1, 'emulator': 1, 'cuda': 1}],
  ['devices',            {'cpu': 0, 'emulator': 1, 'cuda': 1}],
  ['field',              {'cpu': 0, 'emulator': 1, 'cuda': 1}],
  ['streams',            {'cpu': 0, 'emulator': 0, 'cuda': 1}],
  ['tour',               {'cpu': 0, 'emulator': 0, 'cuda': 8}],
  ['rare',               {'cpu': 0, 'emulator': 2, 'cuda': 4}],
]

# An area's folder adds rows of a name, its sources and its shards.
area_tests = []
foreach entry : sharded_tests
  area_tests += [[entry[0], files(entry[0] + '.c'), entry[1]]]
endforeach
subdir('cryptography')
subdir('process')
subdir('refusals')
subdir('underflow')
subdir('io')

programs = {}
foreach entry : area_tests
  program = executable(entry[0], entry[1], dependencies: suite_dep)
  programs += {entry[0]: program}
  foreach backend : test_backends
    shards = entry[2][backend]
    foreach shard : range(shards)
      test(shards == 1 ? entry[0] : '@0@-@1@'.format(entry[0], shard), program,
        args: ['@0@'.format(shard), '@0@'.format(shards)],
        env: test_environments[backend], suite: backend, timeout: test_timeout)
    endforeach
  endforeach
endforeach

wrapped = []
foreach name : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'posix_memalign', 'open_memstream', 'asprintf', 'free']
  wrapped += '-Wl,--wrap=' + name
endforeach
faults_test = executable('faults', 'faults.c', 'support/fault.c', link_args: wrapped, dependencies: suite_dep)
foreach backend : test_backends
  test('faults', faults_test, env: test_environments[backend], suite: backend, timeout: test_timeout)
endforeach

# cuBLAS must not take the environment's word for how many bits a double has.
test('matmul_emulated_doubles', programs['matmul_large'], args: ['0', '4'], suite: 'cuda', timeout: test_timeout,
  env: test_environments['cuda'] + {'CUBLAS_EMULATE_DOUBLE_PRECISION': '1', 'CUBLAS_EMULATION_STRATEGY': 'eager',
                                    'CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT': '8'})

# The first shard fills the card, so it runs alone.
largest_test = executable('huge_largest', 'huge_largest.c', dependencies: suite_dep)
foreach shard : range(3)
  test('huge_largest-@0@'.format(shard), largest_test, args: ['@0@'.format(shard), '3'], is_parallel: shard != 0,
    env: test_environments['cuda'], suite: 'cuda', timeout: test_timeout)
endforeach

# On a card each of these fills it.
longest_test = executable('longest', 'longest.c', dependencies: suite_dep)
foreach backend : test_backends
  foreach shard : range(2)
    test('longest-@0@'.format(shard), longest_test, args: ['@0@'.format(shard), '2'], is_parallel: backend != 'cuda',
      env: test_environments[backend], suite: backend, timeout: test_timeout)
  endforeach
endforeach

first_call = executable('first_call', 'support/first_call.c', dependencies: fpa_internal_dep)
ptx_test = executable('ptx', 'ptx.c', dependencies: test_deps)
foreach backend : test_backends
  commands = {'process': [files('process.sh'), first_call]}
  if backend != 'cpu'
    commands += {'ptx': [ptx_test]}
  endif
  foreach name, command : commands
    test(name, find_program('support/skip_without_gpu.sh'), args: [first_call, command],
      env: test_environments[backend], suite: backend, timeout: test_timeout)
  endforeach
endforeach

if get_option('emulator')
  test('emulator', executable('emulator_test', 'emulator.c', dependencies: test_deps),
    env: test_environments['emulator'], suite: 'emulator', timeout: test_timeout)
endif

host_test = {'env': test_environments['cpu'], 'suite': 'host', 'timeout': test_timeout}
test('harness', executable('harness', 'harness.c', dependencies: suite_dep), kwargs: host_test)
test('windows', executable('windows', 'windows.c', dependencies: suite_dep), kwargs: host_test)
test('plans', executable('plans', 'plans.c', dependencies: suite_dep), kwargs: host_test)
test('huge_shape', executable('huge_shape', 'huge_shape.c', dependencies: suite_dep), kwargs: host_test)
test('disk_cache', executable('disk_cache', 'disk_cache.c', dependencies: test_deps), kwargs: host_test)

nvrtc_test = executable('nvrtc', 'nvrtc.c', dependencies: suite_dep)
foreach shard : range(3)
  test('nvrtc-@0@'.format(shard), nvrtc_test, args: ['@0@'.format(shard), '3'], kwargs: host_test)
endforeach

if get_option('default_library') != 'static'
  shared_fpa = get_option('default_library') == 'both' ? libfpa.get_shared_lib() : libfpa
  test('symbols', find_program('symbols.sh'), args: [shared_fpa, files('symbols.txt')], kwargs: host_test)
endif
test('layers', find_program('layers.sh'), args: [meson.project_source_root() / 'src', libfpa_internal], kwargs: host_test)

header_flags = ['-I', meson.project_source_root() / 'include',
                '-idirafter', mpfr.get_variable(pkgconfig: 'includedir', default_value: '/usr/include'),
                '-idirafter', gmp.get_variable(pkgconfig: 'includedir', default_value: '/usr/include')]
test('header-c', find_program('header.sh'), args: ['c', 'c11', cc.cmd_array(), header_flags], kwargs: host_test)
test('header-c++', find_program('header.sh'), args: ['c++', 'c++11', 'c++', header_flags], kwargs: host_test)

subdir('fuzz')
subdir('programs')
if mpi.found()
  subdir('mpi')
endif
