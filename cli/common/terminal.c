/* SPDX-License-Identifier: MIT */
#include "terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

size_t screen_width(void)
{
	const char *columns = getenv("COLUMNS");
	long asked = columns ? strtol(columns, NULL, 10) : 0;
	struct winsize size;

	if (asked > 0)
		return (size_t)asked;
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size))
		return SIZE_MAX;
	return size.ws_col ? size.ws_col : 80;
}

static bool shows(enum tone tone)
{
	static int colour = -1;

	if (colour < 0) {
		const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

		colour = !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb")) &&
			 isatty(STDOUT_FILENO);
	}
	return colour && tone != TONE_PLAIN;
}

void tone_begin(enum tone tone)
{
	static const char *const codes[] = {
		[TONE_DIM] = "2",   [TONE_WARNING] = "33", [TONE_BAD] = "31",
		[TONE_GOOD] = "32", [TONE_FAIR] = "36",	   [TONE_HEADING] = "1"
	};

	if (shows(tone))
		printf("\033[%sm", codes[tone]);
}

void tone_end(enum tone tone)
{
	if (shows(tone))
		fputs("\033[0m", stdout);
}

void print_in_tone(const char *text, enum tone tone)
{
	tone_begin(tone);
	fputs(text, stdout);
	tone_end(tone);
}

void print_wrapped(const char *lead, const char *text)
{
	size_t indent = strlen(lead), column = indent, width = screen_width();

	fputs(lead, stdout);
	for (size_t length; (length = strcspn(text += strspn(text, " "), " ")); text += length) {
		if (column > indent && column + 1 + length > width) {
			printf("\n%*s", (int)indent, "");
			column = indent;
		}
		column += (size_t)printf("%s%.*s", column > indent ? " " : "", (int)length, text);
	}
	putchar('\n');
}
