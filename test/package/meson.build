if get_option('default_library') != 'static'
  shared_fpa = get_option('default_library') == 'both' ? libfpa.get_shared_lib() : libfpa
  test('symbols', find_program('symbols.sh'), args: [shared_fpa, mpc.found() ? files('../../include/fpc.h') : '--exclude-dir=complex',
      files('../../include/fpa.h', '../../include/mpa.h'),
      files('../../include/fpa/parallel_calls.h'), meson.project_source_root() / 'src'],
    suite: ['host', area], kwargs: host_test)
endif
test('layers', find_program('layers.sh'), args: [meson.project_source_root(), libfpa_internal],
  suite: ['host', area], kwargs: host_test)

installed_headers = mpfr.get_variable(pkgconfig: 'includedir', default_value: '/usr/include')
foreach library : mpc.found() ? ['mpfr', 'mpc'] : ['mpfr']
  test('twins-' + library, find_program('twins.py'), args: [meson.project_source_root(), installed_headers / library + '.h'],
    suite: ['host', area], kwargs: host_test)
endforeach

header_flags = ['-I', meson.project_source_root() / 'include',
                '-idirafter', installed_headers,
                '-idirafter', gmp.get_variable(pkgconfig: 'includedir', default_value: '/usr/include')]
if mpc.found()
  header_flags += '-DWITH_MPC'
endif
test('header-c', find_program('header.sh'), args: ['c', 'c11', cc.cmd_array(), header_flags],
  suite: ['host', area], kwargs: host_test)
test('header-c++', find_program('header.sh'), args: ['c++', 'c++11', 'c++', header_flags],
  suite: ['host', area], kwargs: host_test)

mpfr_libraries = ['-L' + mpfr.get_variable(pkgconfig: 'libdir', default_value: '/usr/lib'), '-lmpfr',
                  '-L' + gmp.get_variable(pkgconfig: 'libdir', default_value: '/usr/lib'), '-lgmp']
foreach name, language : {'gcc': 'c', 'g++': 'c++', 'clang': 'c', 'clang++': 'c++'}
  user_compiler = find_program(name, required: false)
  if user_compiler.found()
    foreach script : ['loop', 'file']
      test('macros-@0@-@1@'.format(script, name), find_program('parallel' / script + '.sh'),
        args: [user_compiler.full_path(), language, header_flags, mpfr_libraries],
        suite: ['host', area], kwargs: host_test)
    endforeach
  endif
endforeach

test('kernel-headers', find_program('kernel_headers.sh'), args: [meson.project_source_root(), header_flags],
  suite: ['host', area], kwargs: host_test)
