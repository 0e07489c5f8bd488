sources += files(
  'locality.c',
  'pci_route.c',
  'shared_memory.c',
  'sysfs.c',
)

subdir('bus')
subdir('drivers')
