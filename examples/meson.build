example_watch = executable('watch', 'watch.c', dependencies: accelctl_dep)
