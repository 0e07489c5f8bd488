ncurses = dependency('ncursesw', version: '>= 6.0', required: get_option('top'))

top_sources = files(
  'details.c',
  'device_grid.c',
  'device_list.c',
  'feed.c',
  'frame.c',
  'gauge.c',
  'graphs.c',
  'help.c',
  'history.c',
  'keys.c',
  'model.c',
  'overview.c',
  'pen.c',
  'processes.c',
  'roster.c',
  'screen.c',
  'style.c',
  'target.c',
  'top.c',
  'topology.c',
)
