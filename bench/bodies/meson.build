# The programs, which the tests run too. Tables of the benchmark are not among them.
body_programs = static_library('bench_programs',
  files(
    'aberth.c',
    'fft.c',
    'fma.c',
    'henon.c',
    'intervals.c',
    'julia.c',
    'legendre.c',
    'lorenz.c',
    'perturbation.c',
    'program.c',
    'sparse.c',
    'tanh_sinh.c',
    'worst_cases.c',
  ),
  c_args: strict_warnings,
  include_directories: '..',
  dependencies: fpa_internal_dep)
body_programs_dep = declare_dependency(link_with: body_programs, include_directories: '..')
