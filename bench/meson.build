bench_common = static_library('bench_common',
  files(
    'harness/arguments.c',
    'harness/bandwidth.c',
    'harness/buffers.c',
    'harness/cgbn.c',
    'harness/csv.c',
    'harness/data.c',
    'harness/fail.c',
    'harness/operations.c',
    'harness/own_kernel.c',
    'harness/timing.c',
    'harness/trial.c',
    'integer/curves.c',
    'integer/integer_operations.c',
    'integer/integer_trial.c',
  ),
  c_args: strict_warnings,
  link_with: command_line,
  dependencies: fpa_internal_dep)

fpa_tune = executable('fpa-tune',
  files(
    'tune/candidates.c',
    'tune/compile.c',
    'tune/integers.c',
    'tune/main.c',
    'tune/measure.c',
    'tune/saved.c',
    'tune/search.c',
    'tune/table.c',
  ),
  c_args: strict_warnings + (have_cuda ? ['-DFPA_HAVE_CUDA'] : []),
  link_with: bench_common,
  dependencies: fpa_internal_dep,
  install: true)

if not builds_bench
  subdir_done()
endif

# Only fpa-bench links FLINT, to time it.
flint = dependency('flint', version: '>=3.0', required: get_option('flint'), include_type: 'system')
flint_trials = []
if flint.found()
  flint_trials = declare_dependency(
    sources: files(
      'peers/flint_fft.c',
      'peers/flint_functions.c',
      'peers/flint_matrices.c',
      'peers/flint_modules.c',
    ),
    compile_args: '-DBENCH_HAVE_FLINT',
    dependencies: flint)
endif

fpa_bench = executable('fpa-bench',
  files(
    'bodies/henon_table.c',
    'bodies/overhead_tables.c',
    'bodies/programs_table.c',
    'bodies/tables.c',
    'functions/function_compiles.c',
    'functions/function_operations.c',
    'functions/function_trial.c',
    'functions/functions.c',
    'functions/kepler.c',
    'harness/children.c',
    'harness/columns.c',
    'harness/options.c',
    'harness/precompile.c',
    'huge/huge.c',
    'huge/huge_operations.c',
    'huge/huge_trial.c',
    'integer/integers.c',
    'linalg/matrices.c',
    'linalg/matrix_data.c',
    'linalg/matrix_factors.c',
    'linalg/matrix_mpfr.c',
    'linalg/matrix_sums.c',
    'loop/henon.c',
    'loop/loop_compiles.c',
    'loop/loops.c',
    'loop/stepper.c',
    'main.c',
    'peers/flint_columns.c',
    'ports/aberth.c',
    'ports/binary32.c',
    'ports/fft.c',
    'ports/first_runs.c',
    'ports/gradients.c',
    'ports/julia.c',
    'ports/lorenz.c',
    'ports/port.c',
    'ports/quadrature.c',
    'real/axes.c',
    'real/break_even.c',
    'real/calls.c',
    'real/first_calls.c',
    'real/growth.c',
    'real/lines.c',
    'real/rates.c',
    'real/transfers.c',
    'real/workload.c',
  ),
  mpc.found() ? files('complex/complex.c') : [],
  c_args: [strict_warnings, '-DBUILT_HELPER="@0@"'.format(fpa_compile.full_path())],
  link_with: [bench_common, body_programs],
  dependencies: [fpa_internal_dep, flint_trials])

if mpi.found()
  fpa_bench_mpi = executable('fpa-bench-mpi', files(
    'harness/fail.c',
    'harness/timing.c',
    'mpi/ranks.c',
  ),
    c_args: strict_warnings,
    include_directories: private_headers,
    link_with: command_line,
    dependencies: [fpa_mpi_dep, libm])
endif

subdir('studies')
