# A fault can be preloaded only into programs that use the shared library, and not ahead of a sanitizer.
fault = []
if get_option('default_library') != 'static' and get_option('b_sanitize') == 'none'
  fault = shared_module('wrong_product', 'wrong_product.c',
    include_directories: public_headers,
    dependencies: [mpfr, libdl])
endif

print_png = libpng.found() ? executable('print_png', 'print_png.c', dependencies: libpng) : []

demo_arguments = [fpa_henon, fpa_eigen] + (libpng.found() ? ['with-png'] : [])
# Each row has a script, its arguments, and the back ends on which './run test' runs it.
program_tests = [
  ['info', [fpa_info, fault], ['cpu', 'cuda']],
  ['henon', [fpa_henon, fault], ['cpu', 'emulator', 'cuda']],
  ['sink', [fpa_henon], ['cpu']],
  ['lyapunov', [fpa_henon], ['cpu']],
  ['plot', [fpa_henon, print_png], []],
  ['eigen', [fpa_eigen], ['cpu']],
  ['checkpoint', demo_arguments, []],
]
if builds_bench
  program_tests += [['bench', [fpa_bench], ['cpu']], ['studies', [fpa_studies], ['cpu']]]
endif

foreach backend : test_backends
  foreach entry : program_tests
    test('fpa-' + entry[0], find_program(entry[0] + '.sh'),
      args: entry[1],
      depends: [fpa_info, first_call],
      env: test_environments[backend] + {'FPA_INFO': fpa_info.full_path(), 'FPA_FIRST_CALL': first_call.full_path()},
      suite: [backend, area] + (backend in entry[2] ? [] : ['full']),
      timeout: test_timeout)
  endforeach
endforeach

# A sanitizer needs more address space than these limits leave.
if get_option('b_sanitize') == 'none'
  test('fpa-limits', find_program('limits.sh'), args: [fpa_info, fpa_henon, fpa_eigen],
    env: test_environments['cpu'], suite: ['cpu', area], timeout: test_timeout)
endif

subdir('examples')
