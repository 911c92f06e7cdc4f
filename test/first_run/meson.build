wrapped = []
foreach name : ['fpi_start_helper', 'fpi_place_order', 'fpi_cache_read', 'fpi_cpu_run_time', 'fpi_cpu_run',
                'fpa_parallel_take_']
  wrapped += '-Wl,--wrap=' + name
endforeach
area_tests += [
  ['stand_in', files('stand_in.c', 'script.c'), {'emulator': 1, 'cuda': 1, 'quick': 1},
   declare_dependency(link_args: wrapped)],
  ['backlog', files('backlog.c', 'script.c'), {'emulator': 1, 'cuda': 1, 'quick': 1},
   declare_dependency(link_args: wrapped)],
]

profiler = shared_module('profiler', 'profiler.c', c_args: cuda_root == '' ? [] : ['-isystem', cuda_root / 'include'])
short_program = executable('short_program', 'program.c', dependencies: fpa_dep)
foreach backend : test_backends
  if backend != 'cpu' and get_option('default_library') != 'static'
    test('helper', find_program('helper.sh'), args: [short_program, profiler], depends: [fpa_compile, fpa_henon, fpa_info],
      env: test_environments[backend] + {'FPA_HENON': fpa_henon.full_path(), 'FPA_INFO': fpa_info.full_path()},
      suite: [backend, area] + (backend == 'cuda' ? ['full'] : []), timeout: test_timeout)
  endif
endforeach

# Other areas' tests once more, with their kernels, between the CPU and the GPU.
unready = static_library('unready', 'unready.c', dependencies: test_deps)
foreach name : ['arrays', 'views', 'view_overlap', 'view_transfer', 'shape_calls', 'shape_reductions', 'loops',
                'sums_shapes', 'sums_extremes', 'factor_exact', 'modular_calls', 'rsa', 'huge_loops', 'huge_modular',
                'machine', 'narrow', 'stale', 'threads', 'devices', 'body_arguments']
  area_tests += [['hybrid_' + name, [], {'emulator': 1},
    declare_dependency(link_whole: [unready, static_library('objects_of_' + name,
                                                            objects: programs[name].extract_all_objects(recursive: false))],
                       link_args: ['-Wl,--wrap=fpa_backend_name', '-Wl,--wrap=fpi_launch_kernel',
                                   '-Wl,--wrap=fpi_cpu_run_time'])]]
endforeach
