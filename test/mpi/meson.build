mpirun = find_program('mpirun', 'mpiexec', required: false)
if not mpirun.found()
  subdir_done()
endif

# The tests reach behind the public interface, so they take both libraries' code into one program.
ranks_support = static_library('ranks_support', 'ranks.c', mpi_sources, dependencies: [suite_dep, mpi])
rank_programs = {}
foreach name : ['sums', 'moves', 'shapes', 'ldl', 'refusals', 'stale', 'large']
  rank_programs += {name: executable(name, name + '.c', link_with: ranks_support, dependencies: [suite_dep, mpi])}
endforeach
short_programs = ['sums', 'moves', 'shapes', 'ldl', 'refusals', 'stale']
if mpc.found()
  short_programs += 'complex'
  rank_programs += {'complex': executable('complex', 'complex.c', link_with: ranks_support,
    dependencies: [complex_dep, suite_dep, mpi])}
endif

page_example = executable('clusters',
  custom_target('clusters_page',
    input: files('../../docs/guide/clusters.md'),
    output: 'clusters_page.c',
    command: [find_program('../programs/examples/extract.sh'), '@INPUT@'],
    capture: true),
  c_args: strict_warnings,
  dependencies: fpa_mpi_dep)

# Ranks spin while they wait, so these run alone.
foreach backend : test_backends
  rank_test = {
    'depends': fpa_info,
    'env': test_environments[backend] + {'FPA_INFO': fpa_info.full_path(), 'MPIRUN': mpirun.full_path()},
    'is_parallel': false,
    'timeout': test_timeout,
  }
  long_test = rank_test + {'suite': [backend, 'mpi', 'full']}
  rank_test += {'suite': [backend, 'mpi'] + usual_tier[backend]}
  foreach name : short_programs
    test('mpi-' + name, find_program('ranks.sh'), args: ['0', rank_programs[name], '1', '2', '3'], kwargs: rank_test)
  endforeach
  if backend != 'emulator'
    test('mpi-large', find_program('ranks.sh'), args: ['14', rank_programs['large'], '2'], kwargs: long_test)
  endif
  if builds_bench and backend != 'emulator'
    test('mpi-bench', find_program('bench.sh'), args: fpa_bench_mpi, kwargs: rank_test)
  endif
  test('mpi-example', find_program('example.sh'), args: page_example, kwargs: rank_test)
  test('mpi-demos', find_program('demos.sh'), args: demo_arguments, kwargs: long_test)
endforeach

if get_option('default_library') != 'static'
  shared_mpi = get_option('default_library') == 'both' ? libfpa_mpi.get_shared_lib() : libfpa_mpi
  test('mpi-symbols', find_program('../package/symbols.sh'), args: [shared_mpi, files('../../include/fpa_mpi.h'),
      mpc.found() ? files('../../include/fpc_mpi.h') : []],
    suite: ['host', 'mpi'], kwargs: host_test)
endif
