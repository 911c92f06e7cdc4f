if get_option('default_library') != 'static'
  shared_fpa = get_option('default_library') == 'both' ? libfpa.get_shared_lib() : libfpa
  test('symbols', find_program('symbols.sh'), args: [shared_fpa, files('../../include/fpa.h', '../../include/mpa.h'),
      meson.project_source_root() / 'src'],
    suite: ['host', area], kwargs: host_test)
endif
test('layers', find_program('layers.sh'), args: [meson.project_source_root(), libfpa_internal],
  suite: ['host', area], kwargs: host_test)

header_flags = ['-I', meson.project_source_root() / 'include',
                '-idirafter', mpfr.get_variable(pkgconfig: 'includedir', default_value: '/usr/include'),
                '-idirafter', gmp.get_variable(pkgconfig: 'includedir', default_value: '/usr/include')]
test('header-c', find_program('header.sh'), args: ['c', 'c11', cc.cmd_array(), header_flags],
  suite: ['host', area], kwargs: host_test)
test('header-c++', find_program('header.sh'), args: ['c++', 'c++11', 'c++', header_flags],
  suite: ['host', area], kwargs: host_test)
test('kernel-headers', find_program('kernel_headers.sh'), args: [meson.project_source_root(), header_flags],
  suite: ['host', area], kwargs: host_test)
