# The programs of docs/guide/tutorial.md. Each test fails if the page's code or output differs from the program's.
tutorial_check = find_program('check.sh')
tutorial_extract = files('../../test/programs/examples/extract.sh')
foreach name : ['first', 'port', 'record', 'sum', 'matrix', 'save', 'errors']
  tutorial_program = executable('tutorial-' + name, name + '.c', c_args: strict_warnings, dependencies: fpa_dep)
  test('tutorial-' + name, tutorial_check,
    args: [tutorial_extract, files('../guide/tutorial.md', name + '.c'), tutorial_program],
    env: {'FPA_BACKEND': 'cpu', 'OMP_NUM_THREADS': '2', 'OMP_WAIT_POLICY': 'passive'},
    suite: ['cpu', 'package'], timeout: 300)
endforeach
