sources += files(
  'linux/child.c',
  'linux/confine.c',
  'linux/local_file.c',
  'linux/process.c',
  'linux/system.c',
)
