subdir('abi')
subdir('kernels')
embedded_kernels = custom_target('embedded_kernels',
  input: kernel_files,
  output: 'embedded_kernels.c',
  command: [find_program('kernels/embed.sh'), '@OUTPUT@', '@INPUT@'])
checked_rows = custom_target('checked_rows',
  input: kernel_files,
  output: 'checked_rows.c',
  command: [find_program('kernels/check_rows.sh'), '@OUTPUT@', '@INPUT@'])

sources = [checked_rows]
foreach folder : ['core', 'translate', 'ir', 'host', 'cpu', 'gpu', 'hybrid', 'api']
  subdir(folder)
endforeach

helper_dir = get_option('libdir') / 'fpa'
config_args = ['-DFPA_INSTALLED_HELPER="@0@"'.format(get_option('prefix') / helper_dir / 'fpa-compile')]
config_args += ['-DFPA_DATA_DIR="@0@"'.format(get_option('prefix') / get_option('datadir') / 'fpa')]
if have_cuda
  sources += files(
    'gpu/driver/attributes.c',
    'gpu/driver/cublas.c',
    'gpu/driver/cuda_driver.c',
    'gpu/driver/libcuda.c',
    'gpu/driver/nvrtc.c',
    'gpu/driver/selection.c',
    'gpu/driver/toolkit.c',
  )
  config_args += ['-DFPA_HAVE_CUDA', '-DFPA_CUDA_ROOT="@0@"'.format(cuda_root),
                  '-DFPA_PREFIX="@0@"'.format(get_option('prefix'))]
endif
if mpc.found()
  config_args += '-DFPA_HAVE_MPC'
endif
if get_option('emulator')
  config_args += '-DFPA_HAVE_EMULATOR'
endif

private_deps = [mpc, mpfr, gmp, zlib, openmp, threads, libdl, libm]
# Threads that end, OpenMP's own and MPI_Finalize call into the libraries after a dlclose.
stay_loaded = cc.get_supported_link_arguments('-Wl,-z,nodelete')
libfpa = library('fpa', sources, emulator_sources, embedded_kernels,
  c_args: ['-DFPA_BUILDING', config_args, strict_warnings],
  include_directories: [public_headers, private_headers],
  dependencies: private_deps,
  link_args: stay_loaded,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true)

fpa_dep = declare_dependency(link_with: libfpa, include_directories: public_headers, dependencies: [mpc, mpfr, gmp])

# For the tests and the benchmark, which reach behind the public interface.
libfpa_internal = static_library('fpa_internal', objects: libfpa.extract_all_objects(recursive: true))
fpa_internal_dep = declare_dependency(
  link_with: libfpa_internal,
  compile_args: config_args,
  include_directories: [public_headers, private_headers],
  dependencies: private_deps)

# The library looks for it beside itself, so it is built in this folder.
fpa_compile = executable('fpa-compile', files('programs/compile/main.c', 'programs/compile/queue.c'),
  c_args: strict_warnings,
  dependencies: fpa_internal_dep,
  install: true,
  install_dir: helper_dir)
