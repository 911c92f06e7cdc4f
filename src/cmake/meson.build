# The packages for CMake's find_package. They find the prefix from their own place, so it may be moved.
cmake_dir = get_option('libdir') / 'cmake'
if fs.is_absolute(get_option('libdir')) or fs.is_absolute(get_option('includedir'))
  cmake_paths = {'LIBDIR': get_option('prefix') / get_option('libdir'),
                 'INCLUDEDIR': get_option('prefix') / get_option('includedir')}
else
  up_to_prefix = '${fpa_PACKAGE_DIR}/../..'
  foreach part : get_option('libdir').split('/')
    up_to_prefix += '/..'
  endforeach
  cmake_paths = {'LIBDIR': up_to_prefix / get_option('libdir'), 'INCLUDEDIR': up_to_prefix / get_option('includedir')}
endif

is_static = get_option('default_library') == 'static'
cmake_values = cmake_paths + {
  'VERSION': meson.project_version(),
  'KIND': is_static ? 'STATIC' : 'SHARED',
  'SUFFIX': is_static ? '.a' : '.so',
  'MPC_LIBRARY': mpc.found() ? 'mpc;' : '',
  'PRIVATE_LIBRARIES': is_static ? ';z;m;dl;-pthread;-fopenmp' : '',
}
foreach name, library : {'MPFR': mpfr, 'GMP': gmp}
  foreach variable : ['includedir', 'libdir']
    cmake_values += {name + '_' + variable.to_upper(): library.get_variable(pkgconfig: variable, default_value: '')}
  endforeach
endforeach

foreach package : ['fpa'] + (mpi.found() ? ['fpa-mpi'] : [])
  configure_file(input: package + '-config.cmake.in', output: package + '-config.cmake',
    configuration: cmake_values, format: 'cmake@', install_dir: cmake_dir / package)
  configure_file(input: 'version.cmake.in', output: package + '-config-version.cmake',
    configuration: cmake_values, format: 'cmake@', install_dir: cmake_dir / package)
endforeach
