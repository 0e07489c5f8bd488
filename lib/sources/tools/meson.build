sources += files(
  'differences.c',
  'run.c',
  'tools.c',
)
