# Another seed gives other bodies.
random_text = custom_target('random_text',
  output: 'random_text.h',
  command: [find_program('draw_bodies.py'), '1', '@OUTPUT@'])

area_tests += [
  ['body_programs', files('programs.c'), {'cpu': 1, 'emulator': 6, 'cuda': 4, 'quick': 1}, body_programs_dep],
  ['body_random', [files('random.c'), random_text], {'cpu': 1, 'emulator': 4, 'cuda': 4, 'quick': 1}],
  ['body_calls', files('calls.c', 'twins.c'), {'cpu': 1, 'emulator': 11, 'cuda': 11, 'quick': 1}],
  ['body_attempts', files('attempts.c', 'twins.c'), {'cpu': 1, 'emulator': 3, 'cuda': 3, 'quick': 1}],
  ['body_arguments', files('arguments.c', 'twins.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['body_refusals', files('refusals.c', 'twins.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
  ['body_frames', files('frames.c'), {'emulator': 1}, body_programs_dep],
  ['body_stale', files('stale.c', 'twins.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1}],
]
