fake_support = static_library('fake-support', 'script.c', dependencies: threads, pic: true, gnu_symbol_visibility: 'hidden')

fakes = []
foreach name, fake_sources : {'nvidia-ml': ['nvml.c']}
  fakes += shared_library(
    name,
    fake_sources,
    include_directories: internal_include,
    link_with: fake_support,
    soversion: '1',
  )
endforeach

fakes += shared_module('ioctl', 'ioctl.c', include_directories: internal_include, dependencies: dl)
