sources += files(
  'candidates.c',
  'pick.c',
  'pick_explain.c',
  'request.c',
  'search.c',
)
