/* SPDX-License-Identifier: MIT */
/* The keys and the marks, for '?' and for --help. */
#include "top.h"

#define KEY_WIDTH 16

struct entry {
	const char *term, *meaning;
	enum style style;
};

static const struct entry keys[] = {
	{ "1-5, Tab", "Overview, graphs, processes, topology, details", STYLE_ACCENT },
	{ "Arrows, < >", "Choose or scroll; also PgUp, PgDn, Home and End", STYLE_ACCENT },
	{ "Enter, Esc", "The device's details; back", STYLE_ACCENT },
	{ "/", "Filter processes by PID, user, job or command", STYLE_ACCENT },
	{ "s, r", "Sort them by the next column; reverse the order", STYLE_ACCENT },
	{ "k", "Send the chosen one a signal, after asking", STYLE_ACCENT },
	{ "m, g", "The next metric to graph; many devices as tiles or a list", STYLE_ACCENT },
	{ "p, +, -", "Pause or resume; read more or less often", STYLE_ACCENT },
	{ "?, q", "Help; quit", STYLE_ACCENT },
};

void help_print_keys(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		printf("  %-*s%s\n", KEY_WIDTH, keys[i].term, keys[i].meaning);
}

static void add_entries(struct page *page, const char *title, const struct entry *entries,
			size_t count)
{
	page_section(page, title);
	for (size_t i = 0; i < count; i++) {
		struct line_writer writer = page_next_line(page);

		writer_take(&writer, 1);
		writer_cell(&writer, entries[i].style, -KEY_WIDTH, entries[i].term);
		page_wrap(page, writer, STYLE_PLAIN, entries[i].meaning);
	}
}

int help_draw(const struct top *top, struct area area)
{
	struct label throttled = label_of("%spower", glyphs->throttled);
	const struct entry marks[] = {
		{ .term = "(37%)", .meaning = "Stale: an earlier value", .style = STYLE_DIM },
		{ .term = "-  ...",
		  .meaning = "Not reported; waiting for a second reading",
		  .style = STYLE_DIM },
		{ .term = "unknown ?",
		  .meaning = "It could not be read; 'denied' and 'no answer' say why",
		  .style = STYLE_DIM },
		{ .term = "asleep z",
		  .meaning = "The device is suspended, and is not woken",
		  .style = STYLE_ASLEEP },
		{ .term = "lost x",
		  .meaning = "The device has fallen off the bus",
		  .style = STYLE_BAD },
		{ .term = throttled.text,
		  .meaning = "The clock is throttled, and why",
		  .style = STYLE_WARNING },
		{ .term = glyphs->gap,
		  .meaning = "In a graph: no fresh value. Zero is a grey line",
		  .style = STYLE_DIM },
		{ .term = "~37%",
		  .meaning = "A process's share, scaled down to fit the device's total",
		  .style = STYLE_PLAIN },
		{ .term = "(6/8)",
		  .meaning = "A total over only those devices that have the reading",
		  .style = STYLE_DIM },
	};
	struct page page = { .area = area, .scroll = top->scroll };

	add_entries(&page, "Keys", keys, ARRAY_SIZE(keys));
	add_entries(&page, "Marks", marks, ARRAY_SIZE(marks));
	return page.length;
}
