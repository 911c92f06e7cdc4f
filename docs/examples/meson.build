# The programs of docs/guide/tutorial.md. Each test fails if the page's code or output differs from the program's.
tutorial_check = find_program('check.sh')
tutorial_extract = files('../../test/programs/examples/extract.sh')
foreach name : ['body', 'first', 'port', 'record', 'sum', 'matrix', 'resident', 'save', 'errors']
  tutorial_program = executable('tutorial-' + name, name + '.c', c_args: strict_warnings,
    dependencies: [fpa_dep, openmp])
  test('tutorial-' + name, tutorial_check,
    args: [tutorial_extract, files('../guide/tutorial.md', name + '.c'), tutorial_program],
    env: {'FPA_BACKEND': 'cpu', 'OMP_NUM_THREADS': '2', 'OMP_WAIT_POLICY': 'passive'},
    suite: ['cpu', 'package'], timeout: 300)

  # Only kernels can show that these two have C which a GPU takes.
  foreach backend : name in ['body', 'resident'] ? test_backends : []
    if backend != 'cpu'
      test('tutorial-' + name, skip_without_gpu,
        args: [first_call, tutorial_check.full_path(), tutorial_extract, files('../guide/tutorial.md', name + '.c'),
               tutorial_program],
        env: test_environments[backend], suite: [backend, 'body', 'full'], timeout: test_timeout)
    endif
  endforeach
endforeach

test('check_libm', find_program('check_libm.sh'),
  args: executable('check_libm', 'check_libm.c', c_args: strict_warnings,
    dependencies: [fpa_dep, openmp, cc.find_library('m')]),
  env: test_environments['cpu'], suite: ['cpu', 'package'], timeout: 300)

if mpc.found()
  complex_examples = []
  foreach name : ['roots', 'spectral']
    complex_examples += executable(name, name + '.c', c_args: strict_warnings, dependencies: fpa_dep)
  endforeach
  test('complex_examples', find_program('complex.sh'), args: complex_examples,
    env: test_environments['cpu'], suite: ['cpu', 'complex'], timeout: 300)
endif
