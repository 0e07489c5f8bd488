/* SPDX-License-Identifier: MIT */
#include "model/description.h"

#include <string.h>

#include "model/text.h"

bool description_add(struct description *description, const struct attribute *attribute)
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

void description_clear(struct description *description)
{
	for (size_t i = 0; i < description->count; i++)
		free((char *)description->items[i].text);
	free(description->items);
	*description = (struct description){ 0 };
}

bool description_equal(const struct description *a, const struct description *b)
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

const struct attribute *description_find(const struct description *description,
					 enum attribute_key key, int partition)
{
	static const struct attribute unknown = { .number = -1 };

	for (size_t i = 0; i < description->count; i++)
		if (description->items[i].key == key &&
		    description->items[i].partition == partition)
			return &description->items[i];
	return &unknown;
}

int64_t description_number(const struct description *description, enum attribute_key key)
{
	return description_find(description, key, WHOLE_DEVICE)->number;
}

const char *description_text(const struct description *description, enum attribute_key key)
{
	return description_find(description, key, WHOLE_DEVICE)->text;
}

bool description_has_identity(const struct description *description)
{
	return description_number(description, ATTR_PCI_ADDRESS) >= 0 ||
	       description_text(description, ATTR_PLATFORM_NAME) ||
	       description_text(description, ATTR_UUID) ||
	       description_find(description, ATTR_UUID, 0)->text;
}
