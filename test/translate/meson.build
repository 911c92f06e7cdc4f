area_tests += [
  ['translate_refusals', files('refusals.c'), {'host': 1}],
  ['translate_facts', files('facts.c'), {'host': 1}],
  ['translate_damage', files('damage.c'), {'host': 1}],
]

test('translate_results', find_program('results.sh'),
  args: [executable('print_translations', 'print_translations.c', dependencies: fpa_internal_dep),
         meson.project_source_root()],
  suite: ['host', 'translate'], kwargs: host_test)
