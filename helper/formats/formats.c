/* SPDX-License-Identifier: MIT */
#include "formats.h"

#include <stdio.h>
#include <string.h>

char *clean_text(const char *bytes, size_t size, struct refusal *refusal)
{
	(void)refusal;
	return strndup(bytes, size);
}

const char *formats_read(char *text, const struct format_hints *hints, struct audience *audience,
			 struct refusal *refusal)
{
	(void)text;
	(void)hints;
	(void)audience;
	snprintf(refusal->why, sizeof(refusal->why), "its format is unknown");
	return NULL;
}
