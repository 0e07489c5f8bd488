/* SPDX-License-Identifier: MIT */
/* Names, such as a directory's, in a list that owns them. */
#pragma once

#include "util/base.h"

struct name_list {
	char **names;
	size_t count;
};

/* Returns 0, -ERR_NOMEM, or -ERR_FBIG for more names than a real machine has. */
int name_list_add(struct name_list *list, const char *name);
bool name_list_has(const struct name_list *list, const char *name);

/* Shorter names first, so that "card9" precedes "card10". */
void name_list_sort(struct name_list *list);
void name_list_free(struct name_list *list);
