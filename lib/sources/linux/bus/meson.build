sources += files(
  'aer.c',
  'bus.c',
  'pci.c',
  'platform.c',
  'sriov.c',
)
