/* SPDX-License-Identifier: MIT */
#include "model/attribute_list.h"

#include <string.h>

#include "util/text.h"

bool attribute_list_add(struct attribute_list *list, const struct attribute *attribute)
{
	struct attribute *items = array_make_room(list->items, list->count, sizeof(*items));

	if (!items)
		return false;
	list->items = items;
	items[list->count] = *attribute;
	if (attribute->text) {
		char *copy = strdup(attribute->text);

		if (!copy)
			return false;
		text_make_printable(copy);
		items[list->count].text = copy;
	}
	list->count++;
	return true;
}

void attribute_list_clear(struct attribute_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free((char *)list->items[i].text);
	free(list->items);
	*list = (struct attribute_list){ 0 };
}

bool attribute_list_equal(const struct attribute_list *a, const struct attribute_list *b)
{
	if (a->count != b->count)
		return false;
	for (size_t i = 0; i < a->count; i++) {
		const struct attribute *x = &a->items[i], *y = &b->items[i];

		if (x->key != y->key || x->partition != y->partition ||
		    !attribute_has_same_value(x, y))
			return false;
	}
	return true;
}

const struct attribute *attribute_list_find(const struct attribute_list *list,
					    enum attribute_key key, int partition)
{
	static const struct attribute unknown = { .number = -1 };

	for (size_t i = 0; i < list->count; i++)
		if (list->items[i].key == key && list->items[i].partition == partition)
			return &list->items[i];
	return &unknown;
}

int64_t attribute_list_number(const struct attribute_list *list, enum attribute_key key)
{
	return attribute_list_find(list, key, WHOLE_DEVICE)->number;
}

const char *attribute_list_text(const struct attribute_list *list, enum attribute_key key)
{
	return attribute_list_find(list, key, WHOLE_DEVICE)->text;
}

bool attribute_list_has_identity(const struct attribute_list *list)
{
	return attribute_list_number(list, ATTR_PCI_ADDRESS) >= 0 ||
	       attribute_list_text(list, ATTR_PLATFORM_NAME) ||
	       attribute_list_text(list, ATTR_UUID) ||
	       attribute_list_find(list, ATTR_UUID, 0)->text;
}
