sources += files(
  'clients.c',
  'holders.c',
  'identity.c',
  'process_scan.c',
  'reports.c',
  'saved.c',
  'usages.c',
)
