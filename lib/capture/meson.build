sources += files(
  'capture.c',
  'changes.c',
  'output.c',
)
