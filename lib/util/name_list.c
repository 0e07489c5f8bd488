/* SPDX-License-Identifier: MIT */
#include "util/name_list.h"

#include <string.h>

#include "util/error_numbers.h"

#define MAX_NAMES 65536

int name_list_add(struct name_list *list, const char *name)
{
	if (list->count == MAX_NAMES)
		return -ERR_FBIG;

	char **names = array_make_room(list->names, list->count, sizeof(*names));

	if (!names)
		return -ERR_NOMEM;
	list->names = names;
	names[list->count] = strdup(name);
	if (!names[list->count])
		return -ERR_NOMEM;
	list->count++;
	return 0;
}

bool name_list_has(const struct name_list *list, const char *name)
{
	for (size_t i = 0; i < list->count; i++)
		if (!strcmp(list->names[i], name))
			return true;
	return false;
}

static int compare_names(const void *left, const void *right)
{
	const char *a = *(char *const *)left, *b = *(char *const *)right;

	if (strlen(a) != strlen(b))
		return strlen(a) < strlen(b) ? -1 : 1;
	return strcmp(a, b);
}

void name_list_sort(struct name_list *list)
{
	if (list->count)
		qsort(list->names, list->count, sizeof(*list->names), compare_names);
}

void name_list_free(struct name_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->names[i]);
	free(list->names);
	*list = (struct name_list){ 0 };
}
