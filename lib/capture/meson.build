sources += files(
  'capture.c',
)
