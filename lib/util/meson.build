sources += files(
  'buffer.c',
  'error_numbers.c',
  'cpuset.c',
  'lines.c',
  'name_list.c',
  'text.c',
  'values.c',
)
