sources += files(
  'environment.c',
  'runtime.c',
  'runtime_amd.c',
  'runtime_cuda.c',
  'runtime_gaudi.c',
  'runtime_level_zero.c',
  'runtime_neuron.c',
  'runtime_tenstorrent.c',
  'runtime_view.c',
  'visibility.c',
  'visibility_read.c',
)
