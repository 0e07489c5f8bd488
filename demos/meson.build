# Copies in the build tree let the demos work before anything is installed.
foreach name : ['h100', 'mi300x', 'sick', 'workstation']
  configure_file(
    input: name + '.jsonl',
    output: name + '.jsonl',
    copy: true,
    install_dir: data_dir / 'demos',
  )
endforeach
