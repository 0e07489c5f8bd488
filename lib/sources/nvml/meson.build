if get_option('nvml')
  sources += files(
    'clocks.c',
    'describe.c',
    'health.c',
    'links.c',
    'memory.c',
    'mig.c',
    'nvml.c',
    'processes.c',
    'readings.c',
    'request.c',
    'result.c',
    'sample.c',
  )
endif
