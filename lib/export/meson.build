sources += files(
  'cdi.c',
  'choice.c',
  'docker.c',
  'edits.c',
  'env.c',
  'export.c',
  'gres.c',
  'labels.c',
  'names.c',
  'nvidia.c',
  'sockets.c',
)
