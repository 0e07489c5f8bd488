sources += files(
  'run.c',
  'tools.c',
)
