sources += files(
  'catalog.c',
  'locality.c',
  'memo.c',
  'names.c',
  'nvidia.c',
  'pci_route.c',
  'relay.c',
  'shared_memory.c',
  'source.c',
  'sysfs.c',
  'vendor_library.c',
)

subdir('bus')
subdir('cuda')
subdir('drivers')
subdir('level_zero')
subdir('nvml')
subdir('tools')
