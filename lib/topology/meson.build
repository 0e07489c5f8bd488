sources += files(
  'fabric.c',
  'far_ends.c',
  'interfaces.c',
  'topology.c',
)
