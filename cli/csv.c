/* SPDX-License-Identifier: MIT */
#include "csv.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void csv_print_cell(const char *text, bool is_number)
{
	/* A spreadsheet would run such a name as a formula. */
	bool defuse = !is_number && *text && strchr("=+-@", *text);
	bool quote = strpbrk(text, ",\";");

	printf("%s%s", quote ? "\"" : "", defuse ? "'" : "");
	for (; *text; text++) {
		if (*text == '"')
			putchar('"');
		putchar(*text);
	}
	fputs(quote ? "\"" : "", stdout);
}

void csv_print_header(const struct columns *columns)
{
	for (size_t i = 0; i < columns->count; i++)
		printf("%s%c", column_name(&columns->items[i]),
		       i + 1 < columns->count ? ',' : '\n');
}

void csv_print_row(const struct columns *columns, const struct accel_device *device,
		   const struct accel_sample *sample)
{
	for (size_t i = 0; i < columns->count; i++) {
		char *text = column_text(&columns->items[i], device, sample, false);

		/* Readers skip a line with nothing on it. */
		if (text)
			csv_print_cell(text, column_is_numeric(&columns->items[i]));
		else if (columns->count == 1)
			fputs("\"\"", stdout);
		putchar(i + 1 < columns->count ? ',' : '\n');
		free(text);
	}
}
