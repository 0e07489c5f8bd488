scdoc = find_program('scdoc', required: get_option('man'), native: true)
if not scdoc.found()
  subdir_done()
endif

pages = {'libaccelctl.3': 'man3'}
if is_variable('accelctl')
  pages += {'accelctl.1': 'man1'}
endif
foreach page, section : pages
  custom_target(
    input: page + '.scd',
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / section,
  )
endforeach
