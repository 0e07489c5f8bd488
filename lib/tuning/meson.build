sources += files(
  'apply.c',
  'device_settings.c',
  'device_settings_list.c',
  'frequency.c',
  'journal.c',
  'journal_copy.c',
  'journal_store.c',
  'owner_locks.c',
  'plan.c',
  'restore.c',
  'restore_calls.c',
  'show.c',
)
