bench_common = static_library('bench_common',
  files('arguments.c', 'bandwidth.c', 'buffers.c', 'cgbn.c', 'csv.c', 'curves.c', 'data.c', 'fail.c',
        'integer_operations.c', 'integer_trial.c', 'operations.c', 'own_kernel.c', 'timing.c', 'trial.c'),
  c_args: strict_warnings,
  dependencies: fpa_internal_dep)

fpa_bench = executable('fpa-bench',
  files('break_even.c', 'calls.c', 'children.c', 'columns.c', 'first_calls.c',
        'function_compiles.c', 'function_operations.c', 'function_trial.c', 'functions.c', 'growth.c', 'henon.c',
        'huge.c', 'huge_operations.c', 'huge_trial.c', 'integers.c', 'kepler.c', 'loop_compiles.c', 'loops.c', 'main.c',
        'matrices.c', 'matrix_data.c', 'matrix_factors.c', 'matrix_mpfr.c', 'matrix_sums.c',
        'options.c', 'precompile.c', 'rates.c', 'transfers.c', 'workload.c'),
  c_args: strict_warnings,
  link_with: bench_common,
  dependencies: fpa_internal_dep)

fpa_tune = executable('fpa-tune',
  files('tune/candidates.c', 'tune/compile.c', 'tune/integers.c', 'tune/main.c', 'tune/measure.c', 'tune/search.c',
        'tune/table.c'),
  c_args: strict_warnings + (have_cuda ? ['-DFPA_HAVE_CUDA'] : []),
  link_with: bench_common,
  dependencies: fpa_internal_dep)

if mpi.found()
  fpa_bench_mpi = executable('fpa-bench-mpi', files('fail.c', 'ranks.c', 'timing.c'),
    c_args: strict_warnings,
    include_directories: private_headers,
    dependencies: [fpa_mpi_dep, libm])
endif

subdir('studies')
