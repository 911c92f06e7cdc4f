emulator_config = configuration_data()
# Sanitized kernels share the library's run time, so they need the C compiler's own companion.
emulator_config.set_quoted('EMULATOR_CXX', cc.get_id() == 'clang' ? 'clang++' : 'g++')
emulator_config.set_quoted('EMULATOR_SANITIZE', get_option('b_sanitize'))
configure_file(output: 'emulator_config.h', configuration: emulator_config)

emulator_sources = files('compiler.c', 'driver.c', 'fiber.c', 'processor.c')
emulator_sources += custom_target('emulator_files',
  input: files('warp/ptx.cuh', 'services.h'),
  output: 'emulator_files.h',
  command: [find_program('../../src/kernels/embed.sh'), '@OUTPUT@', '@INPUT@'])
