sources += files(
  'diagnosis.c',
  'hardware.c',
  'setup.c',
  'visibility.c',
)
