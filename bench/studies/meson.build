study_files = custom_target('study_files',
  input: files('kernels/access.cuh', 'kernels/cios.cuh', 'kernels/distributed.cuh', 'kernels/harness.cuh',
               'kernels/instructions.cuh', 'kernels/karatsuba.cuh', 'kernels/limit.cuh', 'kernels/local.cuh',
               'kernels/paired.cuh', 'kernels/reordered.cuh', 'kernels/rows.cuh', 'kernels/rsa_parallel.cuh',
               'kernels/rsa_residues.cuh', 'kernels/rsa_serial.cuh', 'kernels/sampled.cuh',
               'kernels/short_division.cuh', 'kernels/sm2.cuh', 'kernels/three_n.cuh', 'kernels/traditional.cuh',
               'kernels/trial.h', 'kernels/two_pass.cuh', 'kernels/word_reductions.cuh', 'kernels/words.cuh',
               'kernels/workloads.cuh'),
  output: 'study_files.h',
  command: [find_program('../../src/kernels/embed.sh'), '@OUTPUT@', '@INPUT@'])

fpa_studies = executable('fpa-studies',
  files('access.c', 'draw.c', 'library.c', 'main.c', 'products.c', 'sm2.c', 'source.c', 'studies.c',
        'tables.c', 'trial.c', 'words.c'),
  study_files,
  c_args: strict_warnings + (have_cuda ? ['-DFPA_HAVE_CUDA'] : []),
  include_directories: '..',
  link_with: bench_common,
  dependencies: fpa_internal_dep)
