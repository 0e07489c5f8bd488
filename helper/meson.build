subdir('formats')

# All but main(), for the fuzzers and unit tests too.
errands = static_library(
  'errands',
  'capture/mask.c',
  'capture/read.c',
  'capture/stall.c',
  'capture/write.c',
  'read.c',
  'run.c',
  format_sources,
  dependencies: [internal_dep, jansson, expat],
)
errands_dep = declare_dependency(
  link_with: errands,
  include_directories: '.',
  dependencies: [internal_dep, jansson, expat],
)

helper = executable(
  'accelctl-helper',
  'main.c',
  dependencies: errands_dep,
  install: true,
  install_dir: worker_dir,
)
