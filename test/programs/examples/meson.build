porting_page = custom_target('porting_page',
  input: files('../../../docs/porting.md'),
  output: 'porting_page.c',
  command: [find_program('extract.sh'), '@INPUT@'],
  capture: true)

# The header goes into the page's code too, so that a changed signature stops the build.
porting = executable('porting', 'porting.c', porting_page,
  c_args: [strict_warnings, '-include', meson.current_source_dir() / 'porting.h'],
  dependencies: fpa_dep)

foreach backend : test_backends
  test('porting', find_program('../../support/skip_without_gpu.sh'), args: [first_call, porting],
    env: test_environments[backend], suite: backend, timeout: test_timeout)
endforeach
