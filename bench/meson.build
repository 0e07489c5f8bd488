executable('measure', 'measure.c')
executable('floor_read', 'floor_read.c')
executable('floor_nvml', 'floor_nvml.c', include_directories: internal_include, dependencies: dl)
executable('repeat_sample', 'repeat_sample.c', dependencies: accelctl_dep)
