sources += files(
  'account.c',
  'account_readings.c',
  'account_update.c',
  'device_account.c',
  'figures.c',
  'job.c',
  'jobmon.c',
  'lease.c',
  'record.c',
  'record_keys.c',
  'reserve.c',
  'scheduled.c',
)
