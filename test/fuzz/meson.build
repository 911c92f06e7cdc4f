# './run fuzz' compiles everything for libFuzzer, and then the targets link it. Otherwise they replay their directories.
fuzzes = '-fsanitize=fuzzer-no-link' in get_option('c_args')
foreach name : ['text', 'saved']
  target = executable('fuzz-' + name, name + '.c', fuzzes ? [] : 'replay.c',
    link_args: fuzzes ? '-fsanitize=fuzzer' : [],
    dependencies: fpa_internal_dep)
  if not fuzzes
    test('fuzz-' + name, target, args: meson.current_source_dir() / name, suite: ['host', area], kwargs: host_test)
  endif
endforeach
