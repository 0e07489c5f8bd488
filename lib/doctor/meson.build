sources += files(
  'binding.c',
  'diagnosis.c',
  'doctor.c',
  'hardware.c',
  'pcie.c',
  'setup.c',
  'visibility.c',
)
