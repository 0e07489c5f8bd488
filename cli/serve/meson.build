libevent = dependency('libevent_core', version: '>= 2.1', required: get_option('serve'))

serve_sources = files(
  'bulletin.c',
  'collector.c',
  'conditions.c',
  'dcgm.c',
  'events.c',
  'exposition.c',
  'http.c',
  'identities.c',
  'listen.c',
  'metrics.c',
  'readings.c',
  'sampler.c',
  'serve.c',
  'server.c',
  'settings.c',
  'textfile.c',
  'usage.c',
)
