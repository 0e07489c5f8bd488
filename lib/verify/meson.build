sources += files(
  'keys.c',
  'match.c',
  'readings.c',
  'tools.c',
  'verification.c',
  'verify.c',
)
