# docs/internals/testing.md says how to run the tests, and how to add one.

# Tests pass null buffers on purpose, which the header's attributes would make undefined.
test_deps = [fpa_internal_dep, check, declare_dependency(compile_args: '-DFPA_BUILDING')]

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
    'FPA_TUNING_DIR': meson.current_build_dir() / 'no-tuning',
    'OMP_NUM_THREADS': '2',
    'OMP_WAIT_POLICY': 'passive',
  }}
endforeach
test_environments += {'host': test_environments['cpu']}
test_timeout = 1800
host_test = {'env': test_environments['cpu'], 'timeout': test_timeout}

# A test's suites are its back end and its area. Those that are also in the suite 'full' belong to './run test-full',
# and all others to './run test'. Unless a test says otherwise, its back end decides.
usual_tier = {'cpu': [], 'host': [], 'emulator': ['full'], 'cuda': ['full']}

harness_sources = files(
  'harness/address_space.c',
  'harness/cpu_child.c',
  'harness/device_memory.c',
  'harness/errors.c',
  'harness/exact.c',
  'harness/functions/families_function.c',
  'harness/functions/families_special.c',
  'harness/functions/function_limits.c',
  'harness/functions/functions.c',
  'harness/integer/families_modular.c',
  'harness/integer/huge_integers.c',
  'harness/integer/huge_products.c',
  'harness/integer/huge_trial.c',
  'harness/integer/integer_families.c',
  'harness/integer/integer_loops.c',
  'harness/integer/integer_operations.c',
  'harness/integer/integer_trial.c',
  'harness/integer/integers.c',
  'harness/integer/known_curves.c',
  'harness/integer/modular_trial.c',
  'harness/linalg/factors.c',
  'harness/linalg/families_matrix.c',
  'harness/linalg/families_terms.c',
  'harness/linalg/manner.c',
  'harness/linalg/matrices.c',
  'harness/linalg/placed.c',
  'harness/linalg/product_trial.c',
  'harness/linalg/reduction_trial.c',
  'harness/linalg/totals.c',
  'harness/loop/script_calls.c',
  'harness/loop/script_draw.c',
  'harness/loop/script_run.c',
  'harness/meter.c',
  'harness/random.c',
  'harness/real/adapters.c',
  'harness/real/batch.c',
  'harness/real/families.c',
  'harness/real/families_fused.c',
  'harness/real/families_number.c',
  'harness/real/families_product.c',
  'harness/real/families_quotient.c',
  'harness/real/families_remainder.c',
  'harness/real/families_rint.c',
  'harness/real/families_sum.c',
  'harness/real/import.c',
  'harness/real/numbers.c',
  'harness/real/operations.c',
  'harness/real/oracle.c',
  'harness/real/plan.c',
  'harness/real/solve.c',
  'harness/real/trial.c',
  'harness/real/vary.c',
  'harness/refusal.c',
  'harness/small_arrays.c',
  'harness/strided.c',
  'harness/suite.c',
  'harness/unchecked.c',
  'harness/values.c',
)
libharness = static_library('test_harness', harness_sources, dependencies: test_deps)
suite_dep = declare_dependency(link_with: libharness, include_directories: '.', dependencies: test_deps,
  compile_args: '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data'))

first_call = executable('first_call', 'harness/first_call.c', dependencies: fpa_internal_dep)
skip_without_gpu = find_program('harness/skip_without_gpu.sh')

test('harness', executable('harness', 'harness/harness.c', dependencies: suite_dep),
  suite: ['host', 'harness'], kwargs: host_test)
test('shards', find_program('harness/shards.sh'),
  args: executable('shards', 'harness/shards.c', dependencies: suite_dep),
  suite: ['host', 'harness'], kwargs: host_test)

# Each folder is an area. It adds a row to area_tests for each program: its name, its sources, and its count of shards
# on 'cpu', 'emulator', 'cuda' and 'host', where a missing count is 0. A shard is a process with part of the work.
# 'quick' is how many of the emulator's shards './run test' takes. Tests start in this order, so the longest come first.
# A fourth item is a further dependency.
programs = {}
foreach area : ['gpu', 'real', 'functions', 'complex', 'loop', 'body', 'integer', 'huge', 'linalg', 'array', 'shape',
                'cryptography', 'cards', 'process', 'refusals', 'underflow', 'first_run', 'io', 'translate', 'mutants', 'package',
                'fuzz', 'programs']
  area_tests = []
  subdir(area)
  foreach entry : area_tests
    foreach key, count : entry[2]
      assert(key in usual_tier or key == 'quick', 'the test @0@ has the unknown key @1@'.format(entry[0], key))
    endforeach
    program = executable(entry[0], entry[1], dependencies: [suite_dep, entry.get(3, [])])
    programs += {entry[0]: program}
    foreach backend : test_backends + ['host']
      shards = entry[2].get(backend, 0)
      foreach shard : range(shards)
        tier = backend == 'emulator' and shard < entry[2].get('quick', 0) ? [] : usual_tier[backend]
        test(shards == 1 ? entry[0] : '@0@-@1@'.format(entry[0], shard), program,
          args: ['@0@'.format(shard), '@0@'.format(shards)],
          env: test_environments[backend], suite: [backend, area] + tier, timeout: test_timeout)
      endforeach
    endforeach
  endforeach
endforeach

if mpi.found()
  subdir('mpi')
endif
