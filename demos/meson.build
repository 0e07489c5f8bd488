# Copies in the build tree let the demos work before anything is installed.
foreach name : []
  configure_file(
    input: name + '.jsonl',
    output: name + '.jsonl',
    copy: true,
    install_dir: data_dir / 'demos',
  )
endforeach
