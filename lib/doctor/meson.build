sources += files(
  'binding.c',
  'diagnosis.c',
  'hardware.c',
  'pcie.c',
  'setup.c',
  'visibility.c',
)
