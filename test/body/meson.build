# Another seed gives other bodies.
random_text = custom_target('random_text',
  output: 'random_text.h',
  command: [find_program('draw_bodies.py'), '1', '@OUTPUT@'])

area_tests += [
  ['body_programs', files('programs.c'), {'cpu': 1, 'emulator': 6, 'cuda': 4, 'quick': 1}, body_programs_dep],
  ['body_random', [files('random.c'), random_text], {'cpu': 1, 'emulator': 4, 'cuda': 4, 'quick': 1}],
]
