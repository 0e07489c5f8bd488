sources += files(
  'attribute_cache.c',
  'catalog.c',
  'forwarding_sink.c',
  'model_name.c',
  'names.c',
  'naming.c',
  'nvidia.c',
  'product_names.c',
  'source.c',
  'vendor_library.c',
  'words.c',
)

subdir('cuda')
subdir('level_zero')
subdir('linux')
subdir('nvml')
subdir('tools')
