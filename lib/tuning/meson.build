sources += files(
  'apply.c',
  'device_settings.c',
  'device_settings_list.c',
  'frequency.c',
  'journal.c',
  'journal_store.c',
  'plan.c',
  'restore.c',
  'show.c',
)
