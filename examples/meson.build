example_watch = executable('watch', 'watch.c', dependencies: accelctl_dep)

foreach name : ['account', 'container', 'monitor', 'peer_access', 'schedule', 'test_on_demo']
  executable(name, name + '.c', dependencies: accelctl_dep)
endforeach
