/* SPDX-License-Identifier: MIT */
/* The attributes that one source gave for one device, kept. */
#pragma once

#include "model/fact.h"

struct description {
	struct attribute *items;
	size_t count;
};

/* Keeps a printable copy. False if memory ran out. */
bool description_add(struct description *description, const struct attribute *attribute);
void description_clear(struct description *description);
bool description_equal(const struct description *a, const struct description *b);

/* Of the whole device; -1 or NULL if it was not given. */
int64_t description_number(const struct description *description, enum attribute_key key);
const char *description_text(const struct description *description, enum attribute_key key);

/* The same for one partition. */
const struct attribute *description_find(const struct description *description,
					 enum attribute_key key, int partition);

bool description_has_identity(const struct description *description);
