# These use the public interface only. The run path lets them find the library under any prefix.
program_options = {
  'c_args': strict_warnings,
  'dependencies': [fpa_dep, openmp],
  'install': true,
  'install_rpath': get_option('prefix') / get_option('libdir'),
}

fpa_info = executable('fpa-info', files('info/check.c', 'info/main.c'), kwargs: program_options)
fpa_henon = executable('fpa-henon',
  files('henon/arguments.c', 'henon/main.c', 'henon/map.c', 'henon/orbit.c', 'henon/reference.c'),
  kwargs: program_options)
