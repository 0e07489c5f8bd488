/* SPDX-License-Identifier: MIT */
#include "util/lines.h"

#include <stdarg.h>
#include <stdio.h>

#include "util/text.h"

/* Alters the text. */
static void add(struct lines *lines, char *text)
{
	text_make_printable(text);
	if (!name_list_has(&lines->list, text) && name_list_add(&lines->list, text))
		lines->failed = true;
}

void lines_printf(struct lines *lines, const char *format, ...)
{
	char text[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	add(lines, text);
}

void lines_take(struct lines *lines, struct buffer *line)
{
	lines->failed |= line->failed;
	if (line->size)
		add(lines, line->data);
	buffer_release(line);
}

const char *lines_get(const struct lines *lines, size_t index)
{
	return index < lines->list.count ? lines->list.names[index] : NULL;
}

void lines_release(struct lines *lines)
{
	name_list_free(&lines->list);
	*lines = (struct lines){ 0 };
}
