# The scripts are thin: 'accelctl __complete' finds the candidates.
foreach shell, place : {
  'bash': ['accelctl', 'bash-completion/completions'],
  'fish': ['accelctl.fish', 'fish/vendor_completions.d'],
  'zsh': ['_accelctl', 'zsh/site-functions'],
}
  configure_file(
    input: 'accelctl.' + shell + '.in',
    output: place[0],
    copy: true,
    install_dir: get_option('datadir') / place[1],
  )
endforeach
