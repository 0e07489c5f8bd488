/* SPDX-License-Identifier: MIT */
#include "export/names.h"

#include <string.h>

static bool is_alphanumeric(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

void make_name(char *name, size_t size, const char *text, const char *kept, char filler)
{
	size_t length = 0;

	for (; *text && length + 1 < size; text++) {
		if (is_alphanumeric(*text) || (length && strchr(kept, *text)))
			name[length++] = *text;
		else if (length && name[length - 1] != filler)
			name[length++] = filler;
	}
	while (length && !is_alphanumeric(name[length - 1]))
		length--;
	name[length] = '\0';
}
