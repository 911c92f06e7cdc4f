fpa_bench = executable('fpa-bench',
  files('bandwidth.c', 'calls.c', 'csv.c', 'data.c', 'fail.c', 'first_calls.c', 'main.c', 'operations.c', 'options.c',
        'own_kernel.c', 'precompile.c', 'rates.c', 'timing.c', 'transfers.c', 'trial.c', 'workload.c'),
  c_args: strict_warnings,
  dependencies: fpa_internal_dep)
