test('fault_texts', find_program('mutants.py'), args: '--check', suite: ['host', area], kwargs: host_test)
