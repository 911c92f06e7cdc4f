# The pages made from the headers' comments are committed, so this only checks that they are up to date.
test('reference', find_program('reference/generate.py'), args: '--check', suite: ['host', 'package'])
