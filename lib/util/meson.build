sources += files(
  'buffer.c',
  'cpuset.c',
  'lines.c',
  'name_list.c',
  'text.c',
)
