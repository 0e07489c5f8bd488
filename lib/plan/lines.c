/* SPDX-License-Identifier: MIT */
#include "plan/lines.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "model/text.h"

/* Alters the text. */
static void add(struct lines *lines, char *text)
{
	text_make_printable(text);
	for (size_t i = 0; i < lines->count; i++)
		if (text_equal(lines->items[i], text))
			return;

	char **items = array_make_room(lines->items, lines->count, sizeof(*items));
	char *copy = items ? strdup(text) : NULL;

	if (items)
		lines->items = items;
	if (copy)
		items[lines->count++] = copy;
	lines->failed |= !copy;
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
	return index < lines->count ? lines->items[index] : NULL;
}

void lines_release(struct lines *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		free(lines->items[i]);
	free(lines->items);
	*lines = (struct lines){ 0 };
}
