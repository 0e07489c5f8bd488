sources += files(
  'catalog.c',
  'locality.c',
  'memo.c',
  'model_name.c',
  'names.c',
  'naming.c',
  'nvidia.c',
  'pci_route.c',
  'product_names.c',
  'relay.c',
  'shared_memory.c',
  'source.c',
  'sysfs.c',
  'vendor_library.c',
  'words.c',
)

subdir('bus')
subdir('cuda')
subdir('drivers')
subdir('level_zero')
subdir('nvml')
subdir('tools')
