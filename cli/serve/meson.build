libevent = dependency('libevent_core', version: '>= 2.1', required: get_option('serve'))

serve_sources = files(
  'collection.c',
  'collector.c',
  'dcgm.c',
  'events.c',
  'exposition.c',
  'http.c',
  'info_metrics.c',
  'listen.c',
  'main.c',
  'metrics_cache.c',
  'readings.c',
  'sampling.c',
  'server.c',
  'settings.c',
  'state_metrics.c',
  'textfile.c',
  'usage.c',
)
