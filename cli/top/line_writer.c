/* SPDX-License-Identifier: MIT */
#include "line_writer.h"

#include <stdarg.h>
#include <string.h>
#include <wchar.h>

#define MAX_LINE_BYTES 1024

struct area area_take(struct area *area, int height)
{
	struct area taken = *area;

	taken.height = MAX(0, MIN(height, area->height));
	area->y += taken.height;
	area->height -= taken.height;
	return taken;
}

struct pen area_take_line(struct area *area)
{
	struct area line = area_take(area, 1);

	return (struct pen){ line.x, line.height ? line.y : -1, line.x + line.width };
}

struct pen pen_take(struct pen *pen, int width)
{
	struct pen taken = { pen->x, pen->y, MIN(pen->x + width, pen->end) };

	pen->x = taken.end;
	return taken;
}

/* Whatever has no width of its own could steer the terminal or reorder the line. */
static wchar_t next_character(const char **text)
{
	unsigned char first = (unsigned char)**text;
	mbstate_t state = { 0 };
	wchar_t character;
	size_t length = 1;

	if (first < 0x80) {
		++*text;
		return first < ' ' || first == 0x7f ? L'?' : first;
	}
	while (((unsigned char)(*text)[length] & 0xc0) == 0x80)
		length++;
	if (mbrtowc(&character, *text, length, &state) != length || wcwidth(character) < 1)
		character = L'?';
	*text += length;
	return character;
}

int text_width(const char *text)
{
	int width = 0;

	while (*text)
		width += wcwidth(next_character(&text));
	return width;
}

static void put_what_fits(struct pen *pen, const char *text, int end)
{
	wchar_t line[MAX_LINE_BYTES];
	int count = 0, start = pen->x;

	while (*text && count < MAX_LINE_BYTES) {
		line[count] = next_character(&text);
		if (pen->x + wcwidth(line[count]) > end)
			break;
		pen->x += wcwidth(line[count++]);
	}
	if (count && pen->y >= 0)
		mvaddnwstr(pen->y, start, line, count);
}

void pen_put(struct pen *pen, enum style style, const char *text)
{
	bool fits = pen->x + text_width(text) <= pen->end;

	style_use(style);
	put_what_fits(pen, text, pen->end - !fits);
	if (!fits)
		put_what_fits(pen, text[strspn(text, " ")] ? glyphs->ellipsis : " ", pen->end);
}

void pen_print(struct pen *pen, enum style style, const char *format, ...)
{
	char text[MAX_LINE_BYTES];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	pen_put(pen, style, text);
}

void pen_put_last(struct pen *pen, enum style style, const char *text)
{
	struct pen last = { MAX(pen->x, pen->end - text_width(text)), pen->y, pen->end };

	pen->end = last.x;
	pen_put(&last, style, text);
}

void pen_repeat(struct pen *pen, enum style style, const char *glyph, int count)
{
	style_use(style);
	for (int i = 0; i < count; i++)
		put_what_fits(pen, glyph, pen->end);
}

void pen_fill(struct pen *pen, enum style style, const char *glyph)
{
	pen_repeat(pen, style, glyph, pen->end - pen->x);
}

void pen_cell(struct pen *pen, enum style style, int width, const char *text)
{
	struct pen cell = pen_take(pen, MAX(width, -width));

	if (width < 0)
		pen_put(&cell, style, text);
	else
		pen_put_last(&cell, style, text);
	pen_fill(&cell, style, " ");
}

void pen_title(struct pen *pen, const char *title)
{
	pen_put(pen, STYLE_RULE, glyphs->rule);
	pen_print(pen, STYLE_STRONG, " %s ", title);
}

struct pen page_next_line(struct page *page)
{
	int line = page->length++ - page->scroll;

	return (struct pen){ page->area.x,
			     line >= 0 && line < page->area.height ? page->area.y + line : -1,
			     page->area.x + page->area.width };
}

void page_section(struct page *page, const char *title)
{
	page->length += page->length > 0;

	struct pen pen = page_next_line(page);

	pen_title(&pen, title);
	pen_fill(&pen, STYLE_RULE, glyphs->rule);
}

/* How many bytes go on a line: up to a space if there is one, and at least one character. */
static int line_length(const char *text, int room)
{
	const char *at = text, *space = NULL;

	for (int width = 0; *at;) {
		const char *before = at;

		space = *at == ' ' ? at : space;
		width += wcwidth(next_character(&at));
		if (width > room && before > text)
			return (int)((space && space > text ? space : before) - text);
	}
	return (int)(at - text);
}

void page_wrap(struct page *page, struct pen pen, enum style style, const char *text)
{
	for (int indent = pen.x;; pen = page_next_line(page), pen.x = indent) {
		int length = line_length(text, pen.end - indent);

		pen_print(&pen, style, "%.*s", length, text);
		text += length;
		text += strspn(text, " ");
		if (!*text)
			return;
	}
}
