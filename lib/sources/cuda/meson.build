if get_option('cuda')
  sources += files(
    'contexts.c',
    'cuda.c',
    'driver.c',
  )
else
  sources += files('disabled.c')
endif
