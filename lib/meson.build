# The way from one installed directory to another, so that an installed tree can be moved.
prefix = get_option('prefix')
routes = {}
foreach name : ['bindir', 'libdir']
  route = ''
  foreach step : get_option(name).split('/')
    route += '../'
  endforeach
  routes += {name: route}
endforeach

build_config = configuration_data()
build_config.set_quoted('ACCELCTL_VERSION', meson.project_version())
build_config.set_quoted('BINDIR_TO_PREFIX', routes['bindir'])
build_config.set_quoted('LIBDIR_TO_PREFIX', routes['libdir'])
foreach name, directory : {'WORKER_DIR': worker_dir, 'DATA_DIR': data_dir}
  build_config.set_quoted(name, directory)
  build_config.set_quoted('INSTALLED_' + name, prefix / directory)
endforeach

sources = []
subdir('capture')
subdir('core')
subdir('doctor')
subdir('export')
subdir('host')
subdir('job')
subdir('model')
subdir('pick')
subdir('platform')
subdir('process')
subdir('session')
subdir('sources')
subdir('topology')
subdir('tuning')
subdir('util')
subdir('verify')
subdir('visibility')

configure_file(output: 'build_config.h', configuration: build_config)

# Everything, with its internal names. The worker and the unit tests link this.
internal_include = include_directories('.')
internal = static_library(
  'accelctl-internal',
  sources,
  include_directories: [public_include, internal_include],
  dependencies: [threads, dl],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  c_args: cc.get_supported_arguments('-fno-lto', '-fno-semantic-interposition'),
)

# What only our own programs may do, such as handling signals. libaccelctl does not contain it.
standalone = static_library(
  'accelctl-standalone',
  standalone_sources,
  include_directories: internal_include,
)
internal_dep = declare_dependency(
  link_with: [standalone, internal],
  include_directories: [public_include, internal_include],
  dependencies: [threads, dl],
)

# It is never unloaded, since a thread of ours may be waiting for a worker that the kernel holds.
shared = shared_library(
  'accelctl',
  link_whole: internal,
  dependencies: [threads, dl],
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'accelctl.map', '-Wl,-z,nodelete'],
  link_depends: 'accelctl.map',
  version: '0.1.0',
  soversion: '0',
  install: true,
)

# An archive ignores visibility, so our internal names are made local to one object. Otherwise they
# could clash with those of the program that links it.
joined = custom_target(
  input: internal,
  output: 'joined.o',
  command: [cc.cmd_array(), '-r', '-nostdlib', '-Wl,--whole-archive', '@INPUT@', '-o', '@OUTPUT@'],
)
localized = custom_target(
  input: joined,
  output: 'accelctl.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)
static = static_library('accelctl', localized, install: true)

accelctl_dep = declare_dependency(link_with: shared, include_directories: public_include)
accelctl_static_dep = declare_dependency(
  link_with: static,
  include_directories: public_include,
  dependencies: [threads, dl],
)
meson.override_dependency('accelctl', accelctl_dep)

# Meson's module can make this relative only from 0.63. /usr is not moved, and pkg-config leaves its
# directories out of the flags only if they are spelt plainly.
movable = prefix != '/usr' and not get_option('libdir').startswith('/')
configure_file(
  input: 'accelctl.pc.in',
  output: 'accelctl.pc',
  configuration: {
    'prefix': movable ? '${pcfiledir}/' + routes['libdir'] + '..' : prefix,
    'includedir': '${prefix}' / get_option('includedir'),
    'libdir': '${prefix}' / get_option('libdir'),
    'version': meson.project_version(),
  },
  install_dir: get_option('libdir') / 'pkgconfig',
)
