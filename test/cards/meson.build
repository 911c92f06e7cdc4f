if get_option('emulator') and not meson.is_subproject()
  test('saving', find_program('saving.sh'), args: [fpa_tune, first_call],
    env: test_environments['emulator'], suite: ['emulator', area], timeout: test_timeout)
endif

if get_option('emulator')
  test('small_blocks', executable('small_blocks', 'small_blocks.c', dependencies: suite_dep),
    env: test_environments['emulator'] + {'FPA_EMULATOR_SHARED': '64'},
    suite: ['emulator', area, 'full'], timeout: test_timeout)
endif

if not have_cuda
  subdir_done()
endif

test('declarations', find_program('declarations.py'), args: [meson.project_source_root(), cuda_root, cc.cmd_array()],
  suite: ['host', area], kwargs: host_test)

# With this folder in LD_LIBRARY_PATH, a program gets the mock driver. The other mocks have names that the loader does
# not look for, and the scripts copy them into toolkits.
mock_options = {'include_directories': private_headers, 'dependencies': zlib}
mock_args = ['-Wno-unused-parameter', strict_warnings]
mocks = [
  shared_library('cuda', 'mock_cuda.c', soversion: '1', c_args: mock_args, kwargs: mock_options),
  shared_module('mock_cublas', 'mock_cublas.c', c_args: mock_args, link_args: '-Wl,-soname,libcublasLt.so.13',
    kwargs: mock_options),
]
foreach major, minor : {'12': '9', '13': '0'}
  mocks += shared_module('mock_nvrtc_' + major, 'mock_nvrtc.c',
    c_args: [mock_args, '-DMAJOR=' + major, '-DMINOR=' + minor],
    link_args: '-Wl,-soname,libnvrtc.so.' + major, kwargs: mock_options)
endforeach

on_mocks = []
foreach name : ['user', 'workload']
  on_mocks += executable('cards_' + name, name + '.c', 'confine.c', link_args: '-Wl,--wrap=dlopen',
    dependencies: fpa_internal_dep)
endforeach

foreach name : ['toolkits', 'choice', 'failures', 'tuning', 'launches', 'real_compiler']
  test(name, find_program(name + '.sh'), args: meson.current_build_dir(), depends: [mocks, on_mocks],
    suite: ['host', area] + (name == 'real_compiler' ? ['full'] : []), kwargs: host_test)
endforeach

with_mock_driver = environment(test_environments['host'])
with_mock_driver.prepend('LD_LIBRARY_PATH', meson.current_build_dir())
test('card_plans', executable('card_plans', 'plans.c', dependencies: suite_dep), depends: mocks,
  env: with_mock_driver, suite: ['host', area], timeout: test_timeout)
