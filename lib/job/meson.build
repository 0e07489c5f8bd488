sources += files(
  'account.c',
  'device_account.c',
  'job.c',
  'jobmon.c',
  'lease.c',
  'record.c',
  'record_keys.c',
  'reserve.c',
  'scheduled.c',
)
