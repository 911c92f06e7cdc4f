kernel_files = files(
  'kernels/curve.cuh',
  'kernels/element.cuh',
  'kernels/field.cuh',
  'kernels/group.cuh',
  'kernels/integer.cuh',
  'kernels/integer_convert.cuh',
  'kernels/integer_div.cuh',
  'kernels/integer_element.cuh',
  'kernels/integer_gcd.cuh',
  'kernels/integer_linear.cuh',
  'kernels/integer_mul.cuh',
  'kernels/integer_short.cuh',
  'kernels/integer_sqrt.cuh',
  'kernels/limbs.cuh',
  'kernels/loop.cuh',
  'kernels/modular.cuh',
  'kernels/modular_invert.cuh',
  'kernels/modular_mul.cuh',
  'kernels/modular_power.cuh',
  'kernels/modular_prepare.cuh',
  'kernels/modulus.cuh',
  'kernels/montgomery.cuh',
  'kernels/power.cuh',
  'kernels/protocol.h',
  'kernels/ptx.cuh',
  'kernels/random.h',
  'kernels/real.cuh',
  'kernels/real_add.cuh',
  'kernels/real_compare.cuh',
  'kernels/real_div.cuh',
  'kernels/real_export.cuh',
  'kernels/real_fma.cuh',
  'kernels/real_generate.cuh',
  'kernels/real_import.cuh',
  'kernels/real_integer.cuh',
  'kernels/real_mul.cuh',
  'kernels/real_rec_sqrt.cuh',
  'kernels/real_set.cuh',
  'kernels/real_short.cuh',
  'kernels/real_sqrt.cuh',
  'kernels/samples.cuh',
  'kernels/slice.cuh',
  'kernels/slice_newton.cuh',
  'kernels/slice_product.cuh',
  'kernels/slice_recurrence.cuh',
  'kernels/slice_short.cuh',
  'kernels/slice_tensor.cuh',
  'kernels/special.h',
  'kernels/tensor.cuh',
  'kernels/windows.h',
)
embedded_kernels = custom_target('embedded_kernels',
  input: kernel_files,
  output: 'embedded_kernels.c',
  command: [find_program('kernels/embed.sh'), '@OUTPUT@', '@INPUT@'])

sources = files(
  'core/array.c',
  'core/backend.c',
  'core/check.c',
  'core/link.c',
  'core/loop_check.c',
  'core/op.c',
  'core/operations.c',
  'core/overlap.c',
  'core/parallel.c',
  'core/recording.c',
  'core/runtime.c',
  'core/status.c',
  'core/transfer.c',
  'cpu/backend.c',
  'cpu/compare.c',
  'cpu/convert.c',
  'cpu/curve.c',
  'cpu/evaluate.c',
  'cpu/footprint.c',
  'cpu/integer.c',
  'cpu/loop.c',
  'cpu/memory.c',
  'cpu/modular.c',
  'cpu/root.c',
  'cpu/round.c',
  'cpu/run.c',
  'cpu/value.c',
  'fpa/arithmetic.c',
  'fpa/call.c',
  'fpa/compare.c',
  'fpa/fill.c',
  'fpa/find.c',
  'fpa/generate.c',
  'fpa/init.c',
  'fpa/integer.c',
  'fpa/loop.c',
  'fpa/machine.c',
  'fpa/mpfr.c',
  'fpa/number.c',
  'fpa/parse.c',
  'fpa/permute.c',
  'fpa/string.c',
  'fpa/view.c',
  'gpu/backend.c',
  'gpu/disk_cache.c',
  'gpu/flags.c',
  'gpu/kernel.c',
  'gpu/launch.c',
  'gpu/loop.c',
  'gpu/loop_plan.c',
  'gpu/loop_source.c',
  'gpu/plan.c',
  'gpu/source.c',
  'gpu/staging.c',
  'mpa/arithmetic.c',
  'mpa/bytes.c',
  'mpa/call.c',
  'mpa/crt.c',
  'mpa/curve.c',
  'mpa/init.c',
  'mpa/modular.c',
  'mpa/mpz.c',
  'mpa/string.c',
  'mpa/transfer.c',
)

subdir('io')
sources += io_sources

config_args = []
if have_cuda
  subdir('gpu')
  sources += cuda_sources
  config_args += ['-DFPA_HAVE_CUDA', '-DFPA_CUDA_ROOT="@0@"'.format(cuda_root)]
  if cuda_root != '/usr'
    config_args += ['-isystem', cuda_root / 'include']
  endif
endif
if get_option('emulator')
  config_args += '-DFPA_HAVE_EMULATOR'
endif

private_deps = [mpfr, gmp, zlib, openmp, threads, libdl, libm]
libfpa = library('fpa', sources, emulator_sources, embedded_kernels,
  c_args: ['-DFPA_BUILDING', config_args, strict_warnings],
  include_directories: [public_headers, private_headers],
  dependencies: private_deps,
  # Threads that end, and OpenMP's own, call into the library after a dlclose.
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true)

fpa_dep = declare_dependency(link_with: libfpa, include_directories: public_headers, dependencies: [mpfr, gmp])

# For the tests and the benchmark, which reach behind the public interface.
libfpa_internal = static_library('fpa_internal', objects: libfpa.extract_all_objects(recursive: true))
fpa_internal_dep = declare_dependency(
  link_with: libfpa_internal,
  compile_args: config_args,
  include_directories: [public_headers, private_headers],
  dependencies: private_deps)
