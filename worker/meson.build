worker = executable(
  'accelctl-worker',
  'crash.c',
  'main.c',
  'pool.c',
  'tasks.c',
  dependencies: internal_dep,
  install: true,
  install_dir: worker_dir,
)

keeper = executable(
  'accelctl-keeper',
  'keeper.c',
  dependencies: internal_dep,
  install: true,
  install_dir: worker_dir,
)
