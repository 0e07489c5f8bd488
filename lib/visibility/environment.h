/* SPDX-License-Identifier: MIT */
/* What a runtime's hand_over() works with. It is called only if the runtime has candidates. */
#pragma once

#include "visibility/runtime.h"

struct handover {
	struct accel_environment *environment;
	struct accel_error **error;
	struct view view; /* not filtered */

	/* Places among the candidates, in the selection's order. With none, hide them all. */
	size_t *chosen;
	size_t count;
};

static inline const struct accel_sighting *handover_chosen(const struct handover *handover,
							   size_t index)
{
	return &handover->view.sightings[handover->chosen[index]];
}

bool handover_has(const struct handover *handover, size_t candidate);

/* NULL unsets it. */
void handover_set(struct handover *handover, enum variable variable, const char *value);
bool handover_is_set(const struct handover *handover, enum variable variable);

/* Adds an entry to a list with commas. */
void handover_append(struct handover *handover, enum variable variable, const char *entry);
void handover_append_number(struct handover *handover, enum variable variable, size_t number);

/* Says why the device cannot be handed over, and returns -1. */
int handover_refuse(const struct handover *handover, const struct accel_device *device,
		    const char *why);
