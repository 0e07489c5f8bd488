sources += files(
  'session.c',
  'sessions.c',
  'source_device.c',
  'transport.c',
)
