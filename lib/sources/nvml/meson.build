if get_option('nvml')
  sources += files(
    'clocks.c',
    'describe.c',
    'health.c',
    'inquire.c',
    'links.c',
    'mig.c',
    'nvml.c',
    'processes.c',
    'result.c',
    'sample.c',
  )
endif
