if get_option('level_zero')
  sources += files(
    'calls.c',
    'components.c',
    'processes.c',
    'sample.c',
    'sysman.c',
  )
endif
