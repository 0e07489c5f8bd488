format_sources = files('formats.c')
