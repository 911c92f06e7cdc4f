project('fpa', 'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'default_library=both'])

cc = meson.get_compiler('c')
fs = import('fs')
add_project_arguments('-D_GNU_SOURCE', language: 'c')

mpfr = dependency('mpfr', version: '>=4.2')
gmp = dependency('gmp')
zlib = dependency('zlib')
openmp = dependency('openmp', language: 'c')
threads = dependency('threads')
libdl = cc.find_library('dl', required: false)
libm = cc.find_library('m', required: false)
mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
# MPC has no file for pkg-config, so it is also looked for beside MPFR. Its version 1.3 brought rounding away from zero.
mpc = cc.find_library('mpc', dirs: mpfr.get_variable(pkgconfig: 'libdir', default_value: '/usr/lib'),
  has_headers: 'mpc.h', header_dependencies: [mpfr, gmp], required: get_option('mpc'))
if mpc.found() and not cc.has_header_symbol('mpc.h', 'MPC_RNDAA', dependencies: [mpfr, gmp], required: get_option('mpc'))
  mpc = dependency('', required: false)
endif

# The build reads nothing of CUDA's. It only notes a toolkit, as one more place to search at run time.
have_cuda = get_option('cuda').allowed()
cuda_root = get_option('toolkit')
if have_cuda and cuda_root != ''
  assert(fs.is_absolute(cuda_root) and fs.is_dir(cuda_root),
    '-Dtoolkit must be the absolute path of a directory, and is ' + cuda_root)
elif have_cuda
  cuda_root = run_command('sh', '-c', 'printf %s "${CUDA_HOME:-$CUDA_PATH}"', check: true).stdout()
  nvcc = find_program('nvcc', required: false)
  if not fs.is_absolute(cuda_root)
    cuda_root = nvcc.found() ? fs.parent(fs.parent(nvcc.full_path())) : ''
  endif
endif

public_headers = include_directories('include')
private_headers = include_directories('src')
strict_warnings = cc.get_supported_arguments('-Wconversion', '-Wshadow', '-Wmissing-prototypes', '-Wvla')

emulator_sources = []
if get_option('emulator')
  subdir('test/emulator')
endif
subdir('src')
if mpi.found()
  subdir('src/mpi')
endif
subdir('src/programs')
# A project that only uses the library builds neither the tuner, the benchmark nor, unless it asks, the tests.
builds_bench = get_option('bench') and not meson.is_subproject()
check = dependency('check', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if builds_bench or check.found()
  subdir('bench/bodies')
endif
if not meson.is_subproject()
  subdir('bench')
endif
if check.found()
  subdir('test')
  subdir('docs')
  subdir('docs/examples')
endif

install_headers('include/fpa.h', 'include/fpa_parallel.h', 'include/mpa.h')
if mpc.found()
  install_headers('include/fpc.h')
endif
install_subdir('include/fpa', install_dir: get_option('includedir'))
pkgconfig = import('pkgconfig')
pkgconfig.generate(libfpa,
  description: 'Arrays of multiple-precision floats on the GPU, bit for bit as MPFR',
  requires: [mpfr, gmp],
  libraries: mpc.found() ? ['-lmpc'] : [])
meson.override_dependency('fpa', fpa_dep)
if mpi.found()
  install_headers('include/fpa_mpi.h')
  if mpc.found()
    install_headers('include/fpc_mpi.h')
  endif
  pkgconfig.generate(libfpa_mpi,
    description: 'fpa across the ranks of an MPI job',
    requires: [libfpa],
    libraries: [mpi],
    # MPI's old C++ classes would need a library that only mpicxx links.
    extra_cflags: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'])
  meson.override_dependency('fpa-mpi', fpa_mpi_dep)
endif
subdir('src/cmake')

if have_cuda and cuda_root != ''
  summary('also searched', cuda_root, section: 'CUDA toolkit')
endif
summary({
  'cuda': have_cuda ? 'yes: the driver and NVRTC are found at run time' : 'no: this library cannot use a GPU',
  'cpu': 'yes',
  'emulator': get_option('emulator') ? 'yes' : 'no',
}, section: 'Back ends')
summary('mpi', mpi.found() ? 'yes' : 'no: libfpa-mpi is left out, and the demos run as one process',
  section: 'Clusters')
summary('mpc', mpc.found() ? 'yes' : 'no: without MPC 1.3, fpc.h and its calls are left out', section: 'Complex numbers')
