/* SPDX-License-Identifier: MIT */
/* An export is kept and acted on for long, so one that a slow driver left incomplete is refused. */
#pragma once

#include "export/format.h"

/* Of the selection, or of the whole inventory if that is NULL. Both return 0 or -1. */
int export_check_described(const struct accel_inventory *inventory,
			   const struct accel_selection *selection, struct accel_error **error);

/* For a format that numbers its devices: none was left out because it does not answer. */
int export_check_kept(const struct export_state *state, struct accel_error **error);

/* Of the chosen devices. Links that are unknown for another reason are only noted. */
int export_check_links(const struct export_state *state, struct accel_error **error);
