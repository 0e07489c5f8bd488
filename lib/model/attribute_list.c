/* SPDX-License-Identifier: MIT */
#include "model/attribute_list.h"

#include <string.h>

#include "util/text.h"

bool attribute_list_add(struct attribute_list *description, const struct attribute *attribute)
{
	struct attribute *items =
		array_make_room(description->items, description->count, sizeof(*items));

	if (!items)
		return false;
	description->items = items;
	items[description->count] = *attribute;
	if (attribute->text) {
		char *copy = strdup(attribute->text);

		if (!copy)
			return false;
		text_make_printable(copy);
		items[description->count].text = copy;
	}
	description->count++;
	return true;
}

void attribute_list_clear(struct attribute_list *description)
{
	for (size_t i = 0; i < description->count; i++)
		free((char *)description->items[i].text);
	free(description->items);
	*description = (struct attribute_list){ 0 };
}

bool attribute_list_equal(const struct attribute_list *a, const struct attribute_list *b)
{
	if (a->count != b->count)
		return false;
	for (size_t i = 0; i < a->count; i++) {
		const struct attribute *x = &a->items[i], *y = &b->items[i];

		if (x->key != y->key || x->partition != y->partition || x->number != y->number ||
		    !text_equal(x->text, y->text))
			return false;
	}
	return true;
}

const struct attribute *attribute_list_find(const struct attribute_list *description,
					    enum attribute_key key, int partition)
{
	static const struct attribute unknown = { .number = -1 };

	for (size_t i = 0; i < description->count; i++)
		if (description->items[i].key == key &&
		    description->items[i].partition == partition)
			return &description->items[i];
	return &unknown;
}

int64_t attribute_list_number(const struct attribute_list *description, enum attribute_key key)
{
	return attribute_list_find(description, key, WHOLE_DEVICE)->number;
}

const char *attribute_list_text(const struct attribute_list *description, enum attribute_key key)
{
	return attribute_list_find(description, key, WHOLE_DEVICE)->text;
}

bool attribute_list_has_identity(const struct attribute_list *description)
{
	return attribute_list_number(description, ATTR_PCI_ADDRESS) >= 0 ||
	       attribute_list_text(description, ATTR_PLATFORM_NAME) ||
	       attribute_list_text(description, ATTR_UUID) ||
	       attribute_list_find(description, ATTR_UUID, 0)->text;
}
