/* SPDX-License-Identifier: MIT */
/* Restoring an ended job's clocks, for as long as that takes. */
#pragma once

#include "tuning/tuning.h"

/*
 * Returns once nothing is left that could be restored, and has then closed the leases. Each goes as
 * soon as its own device is restored. The parent is told how the first attempt ended.
 */
void restore_until_done(char **arguments, const struct change_owner *owner, file_handle *leases,
			size_t lease_count);
