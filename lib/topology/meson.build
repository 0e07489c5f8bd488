sources += files(
  'fabric.c',
  'interfaces.c',
  'topology.c',
)
