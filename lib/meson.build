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
foreach library : ['cuda', 'level_zero', 'nvml']
  build_config.set10('HAVE_' + library.to_upper(), get_option(library))
endforeach
configure_file(output: 'build_config.h', configuration: build_config)

sources = files(
  'capture/capture.c',
  'context/census.c',
  'context/census_clients.c',
  'context/census_holders.c',
  'context/census_identity.c',
  'context/census_reports.c',
  'context/config.c',
  'context/context.c',
  'context/coverage.c',
  'context/inquire.c',
  'context/machine.c',
  'context/need.c',
  'context/outcome.c',
  'context/remote.c',
  'context/replace_file.c',
  'context/rescan.c',
  'context/rest.c',
  'context/sampling.c',
  'context/session.c',
  'context/sessions.c',
  'context/slot.c',
  'context/survey.c',
  'doctor/diagnosis.c',
  'doctor/hardware.c',
  'doctor/setup.c',
  'doctor/visibility.c',
  'host/accounts.c',
  'host/child.c',
  'host/confine.c',
  'host/control.c',
  'host/descriptors.c',
  'host/doors.c',
  'host/errand.c',
  'host/files.c',
  'host/holders.c',
  'host/host.c',
  'host/layout.c',
  'host/library.c',
  'host/library_call.c',
  'host/own_file.c',
  'host/proc.c',
  'host/process.c',
  'host/program.c',
  'host/record.c',
  'host/state_dir.c',
  'host/system.c',
  'host/tape.c',
  'job/account.c',
  'job/frequency.c',
  'job/job.c',
  'job/journal.c',
  'job/journal_shelf.c',
  'job/keeper.c',
  'job/lease.c',
  'job/record.c',
  'job/reserve.c',
  'job/scheduled.c',
  'job/tab.c',
  'job/tuning_apply.c',
  'job/tuning_device.c',
  'job/tuning_panel.c',
  'job/tuning_plan.c',
  'job/tuning_restore.c',
  'job/tuning_show.c',
  'model/buffer.c',
  'model/cgroup.c',
  'model/counter.c',
  'model/cpuset.c',
  'model/description.c',
  'model/device.c',
  'model/entry.c',
  'model/error.c',
  'model/fact.c',
  'model/fdinfo.c',
  'model/field.c',
  'model/health.c',
  'model/identity.c',
  'model/inventory.c',
  'model/link.c',
  'model/meter.c',
  'model/name_list.c',
  'model/origin.c',
  'model/pci_address.c',
  'model/peer.c',
  'model/process.c',
  'model/query.c',
  'model/reading.c',
  'model/sample.c',
  'model/selection.c',
  'model/setting.c',
  'model/text.c',
  'model/usage.c',
  'model/wire.c',
  'model/xid.c',
  'plan/candidates.c',
  'plan/devices.c',
  'plan/environment.c',
  'plan/export/cdi.c',
  'plan/export/choice.c',
  'plan/export/docker.c',
  'plan/export/edits.c',
  'plan/export/env.c',
  'plan/export/export.c',
  'plan/export/gres.c',
  'plan/export/labels.c',
  'plan/export/names.c',
  'plan/export/nvidia_files.c',
  'plan/export/sockets.c',
  'plan/fabric.c',
  'plan/interfaces.c',
  'plan/lines.c',
  'plan/pick.c',
  'plan/pick_explain.c',
  'plan/request.c',
  'plan/runtime.c',
  'plan/runtime_amd.c',
  'plan/runtime_cuda.c',
  'plan/runtime_gaudi.c',
  'plan/runtime_level_zero.c',
  'plan/runtime_neuron.c',
  'plan/runtime_tenstorrent.c',
  'plan/runtime_view.c',
  'plan/search.c',
  'plan/topology.c',
  'plan/visibility.c',
  'plan/visibility_read.c',
  'sources/bus/aer.c',
  'sources/bus/bus.c',
  'sources/bus/pci.c',
  'sources/bus/platform.c',
  'sources/catalog.c',
  'sources/drivers/amdgpu.c',
  'sources/drivers/amdgpu_clocks.c',
  'sources/drivers/amdgpu_links.c',
  'sources/drivers/amdgpu_processes.c',
  'sources/drivers/amdgpu_ras.c',
  'sources/drivers/amdgpu_sensors.c',
  'sources/drivers/drivers.c',
  'sources/drivers/drm_clients.c',
  'sources/drivers/gaudi.c',
  'sources/drivers/generic.c',
  'sources/drivers/gpu_metrics.c',
  'sources/drivers/hwmon.c',
  'sources/drivers/intel.c',
  'sources/drivers/intel_clocks.c',
  'sources/drivers/intel_memory.c',
  'sources/drivers/jetson.c',
  'sources/drivers/kfd.c',
  'sources/drivers/neuron.c',
  'sources/drivers/nodes.c',
  'sources/drivers/nouveau.c',
  'sources/drivers/npu.c',
  'sources/drivers/nvidia.c',
  'sources/drivers/pcie.c',
  'sources/drivers/platform_gpu.c',
  'sources/drivers/radeon.c',
  'sources/drivers/sensors.c',
  'sources/drivers/sysfs_clocks.c',
  'sources/drivers/tenstorrent.c',
  'sources/drivers/tpu.c',
  'sources/locality.c',
  'sources/memo.c',
  'sources/names.c',
  'sources/nvidia.c',
  'sources/pci_route.c',
  'sources/relay.c',
  'sources/shared_memory.c',
  'sources/source.c',
  'sources/sysfs.c',
  'sources/tools/run.c',
  'sources/tools/tools.c',
  'sources/vendor_library.c',
)
if get_option('cuda')
  sources += files(
    'sources/cuda/contexts.c',
    'sources/cuda/cuda.c',
    'sources/cuda/driver.c',
  )
else
  sources += files('sources/cuda/left_out.c')
endif
if get_option('level_zero')
  sources += files(
    'sources/level_zero/calls.c',
    'sources/level_zero/components.c',
    'sources/level_zero/processes.c',
    'sources/level_zero/sample.c',
    'sources/level_zero/sysman.c',
  )
endif
if get_option('nvml')
  sources += files(
    'sources/nvml/clocks.c',
    'sources/nvml/describe.c',
    'sources/nvml/health.c',
    'sources/nvml/inquire.c',
    'sources/nvml/links.c',
    'sources/nvml/mig.c',
    'sources/nvml/nvml.c',
    'sources/nvml/processes.c',
    'sources/nvml/result.c',
    'sources/nvml/sample.c',
  )
endif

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
internal_dep = declare_dependency(
  link_with: internal,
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
sealed = custom_target(
  input: joined,
  output: 'accelctl.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)
static = static_library('accelctl', sealed, install: true)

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
