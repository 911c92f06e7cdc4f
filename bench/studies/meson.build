study_files = custom_target('study_files',
  input: files('power_launch.h', 'samples.cuh', 'samples_power.cuh'),
  output: 'study_files.h',
  command: [find_program('../../src/kernels/embed.sh'), '@OUTPUT@', '@INPUT@'])

fpa_study = executable('fpa-study',
  files('kernels.c', 'main.c', 'powers.c', 'samples.c'), study_files,
  c_args: strict_warnings,
  link_with: bench_common,
  dependencies: fpa_internal_dep)

if get_option('tests').allowed()
  # The tests' own copy is not defined yet when this folder is read.
  study_first_call = executable('first_call', '../../test/support/first_call.c', dependencies: fpa_internal_dep)
  study_checks = {'cuda': []}
  if get_option('emulator')
    study_checks += {'emulator': ['--bits', '256,512,1024']}
  endif
  foreach backend, widths : study_checks
    test('study-samples', find_program('../../test/support/skip_without_gpu.sh'),
      args: [study_first_call, fpa_study, 'samples', '--check', widths],
      env: {'FPA_BACKEND': backend, 'FPA_CACHE_DIR': meson.current_build_dir() / 'kernel-cache',
            'OMP_NUM_THREADS': '2', 'OMP_WAIT_POLICY': 'passive'},
      suite: backend, timeout: 1800)
  endforeach
endif
