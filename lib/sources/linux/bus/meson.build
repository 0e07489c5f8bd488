sources += files(
  'aer.c',
  'bus.c',
  'paths.c',
  'pci.c',
  'platform.c',
  'sriov.c',
)
