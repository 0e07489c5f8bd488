sources += files(
  'binding.c',
  'diagnosis.c',
  'hardware.c',
  'setup.c',
  'visibility.c',
)
