mpi_sources = files('copy.c', 'cyclic_ldl.c', 'init.c', 'ldl.c', 'meeting.c', 'parts.c', 'sum.c')
if mpc.found()
  mpi_sources += files('complex.c')
endif
libfpa_mpi = library('fpa-mpi', mpi_sources,
  c_args: strict_warnings,
  include_directories: private_headers,
  dependencies: [fpa_dep, mpi, openmp, threads, zlib],
  link_args: stay_loaded,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install_rpath: '$ORIGIN',
  install: true)

fpa_mpi_dep = declare_dependency(link_with: libfpa_mpi, dependencies: [fpa_dep, mpi])
