# Only common/ reaches behind the public interface, for the library's threads, its choice of back end, its replacement of
# files, and the arithmetic of the distributed LDL, which one process runs without MPI.
program_tasks = static_library('program_tasks', 'common/kernels.c', 'common/tasks.c',
  c_args: strict_warnings,
  include_directories: private_headers,
  dependencies: fpa_dep)

command_line = static_library('command_line', 'common/command_line.c', c_args: strict_warnings)

# The run path lets the programs find the library under any prefix.
program_options = {
  'c_args': strict_warnings,
  'dependencies': [fpa_dep, openmp],
  'install': true,
  'install_rpath': get_option('prefix') / get_option('libdir'),
}

fpa_info = executable('fpa-info', files('info/check.c', 'info/main.c', 'info/warm.c'),
  link_with: [command_line, program_tasks],
  kwargs: program_options)

# With MPI they link libfpa-mpi, and start MPI only under a launcher.
team_deps = [fpa_dep, openmp, libm, zlib] + (mpi.found() ? [fpa_mpi_dep] : [])
program_common = static_library('program_common',
  files('common/archive.c', 'common/arguments.c', 'common/checkpoint.c', 'common/fail.c', 'common/format_1.c',
        'common/numbers.c', 'common/output.c', 'common/progress.c', 'common/team.c', '../mpi/cyclic_ldl.c'),
  mpi.found() ? files('common/wire_mpi.c') : [],
  c_args: strict_warnings + (mpi.found() ? ['-DFPA_HAVE_MPI'] : []),
  include_directories: private_headers,
  link_with: command_line,
  dependencies: team_deps)

libpng = dependency('libpng', version: '>=1.6', required: false, include_type: 'system')
fpa_henon = executable('fpa-henon',
  files('henon/canvas.c', 'henon/cycle.c', 'henon/lyapunov.c', 'henon/main.c', 'henon/manifold.c', 'henon/map.c',
        'henon/orbit.c', 'henon/picture.c', 'henon/plot.c', 'henon/reference.c', 'henon/scatter.c', 'henon/sink.c',
        'henon/steps.c'),
  link_with: [program_common, program_tasks],
  kwargs: program_options + {
    'c_args': strict_warnings + (libpng.found() ? ['-DFPA_HAVE_PNG'] : []),
    'dependencies': team_deps + [libpng],
  })

fpa_eigen = executable('fpa-eigen',
  files('eigen/confirm.c', 'eigen/factors.c', 'eigen/hankel.c', 'eigen/inverse.c', 'eigen/journal.c', 'eigen/main.c',
        'eigen/moments.c', 'eigen/search.c', 'eigen/secant.c', 'eigen/solver.c', 'eigen/text.c'),
  link_with: [program_common, program_tasks],
  kwargs: program_options + {'dependencies': team_deps})
