/* SPDX-License-Identifier: MIT */
/* The attributes that one source gave for one device, kept. */
#pragma once

#include "model/fact.h"

struct attribute_list {
	struct attribute *items;
	size_t count;
};

/* Keeps a printable copy. False if memory ran out. */
bool attribute_list_add(struct attribute_list *list, const struct attribute *attribute);
void attribute_list_clear(struct attribute_list *list);
bool attribute_list_equal(const struct attribute_list *a, const struct attribute_list *b);

/* Of the whole device; -1 or NULL if it was not given. */
int64_t attribute_list_number(const struct attribute_list *list, enum attribute_key key);
const char *attribute_list_text(const struct attribute_list *list, enum attribute_key key);

/* The same for one partition. */
const struct attribute *attribute_list_find(const struct attribute_list *list,
					    enum attribute_key key, int partition);

bool attribute_list_has_identity(const struct attribute_list *list);
