sources += files(
  'deadline.c',
  'expiry.c',
  'receive.c',
  'session.c',
  'sessions.c',
  'source_device.c',
  'tasks.c',
  'transport.c',
)
