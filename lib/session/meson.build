sources += files(
  'receive.c',
  'session.c',
  'sessions.c',
  'source_device.c',
  'transport.c',
)
