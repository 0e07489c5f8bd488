if get_option('level_zero')
  sources += files(
    'calls.c',
    'components.c',
    'health.c',
    'memory.c',
    'power.c',
    'processes.c',
    'properties.c',
    'sample.c',
    'sysman.c',
  )
endif
