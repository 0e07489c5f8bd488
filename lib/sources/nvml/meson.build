if get_option('nvml')
  sources += files(
    'clocks.c',
    'describe.c',
    'events.c',
    'fabric.c',
    'health.c',
    'link_errors.c',
    'link_states.c',
    'links.c',
    'margin.c',
    'memory.c',
    'mig.c',
    'modes.c',
    'nvml.c',
    'processes.c',
    'readers.c',
    'readings.c',
    'request.c',
    'result.c',
    'sample.c',
  'scan.c',
  )
endif
