area_tests += [
  ['recordings', files('recordings.c'), {'cpu': 1, 'emulator': 6, 'cuda': 14}],
  ['loops', files('loops.c'), {'cpu': 1, 'emulator': 2, 'cuda': 2, 'quick': 2}],
  ['host_control', files('host_control.c'), {'cpu': 1}],
  ['host_steps', files('host_steps.c'), {'cpu': 1}],
  ['lane_loops', files('lane_loops.c'), {'emulator': 2, 'cuda': 6}],
  ['loop_refusals', files('loop_refusals.c'), {'cpu': 1, 'emulator': 1, 'cuda': 1, 'quick': 1}],
]
