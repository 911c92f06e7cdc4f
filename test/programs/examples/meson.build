# Each program, and the page whose code it runs.
foreach name, page : {'porting': 'guide/porting', 'primes': 'reference/integers'}
  page_code = custom_target(name + '_page',
    input: files('../../../docs' / page + '.md'),
    output: name + '_page.c',
    command: [find_program('extract.sh'), '@INPUT@'],
    capture: true)

  # The header goes into the page's code too, so that a changed signature stops the build.
  example = executable(name, name + '.c', page_code,
    c_args: [strict_warnings, '-include', meson.current_source_dir() / name + '.h'],
    dependencies: [fpa_dep, openmp])

  foreach backend : test_backends
    test(name, skip_without_gpu, args: [first_call, example],
      env: test_environments[backend], suite: [backend, area] + usual_tier[backend], timeout: test_timeout)
  endforeach
endforeach
