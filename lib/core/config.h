/* SPDX-License-Identifier: MIT */
/* A config, and a context's copy of it. */
#pragma once

#include <accelctl/context.h>

#include "host/host.h"
#include "model/source_id.h"
#include "util/text.h"

struct accel_config {
	char *machine;
	char *format;
	char *columns;
	char *worker;
	bool automatic;		  /* sources are chosen by the hardware that is found */
	bool named[SOURCE_COUNT]; /* sources that are tried in any case */
	bool needs_cuda;
	bool records;
	bool verifies; /* no tool is a source, and the bus always is: it tells which devices sleep
			*/
	uint64_t reading_timeout;
	uint64_t start_timeout;
	enum accel_isolation isolation;
	accel_log_fn log;
	void *log_data;
};

/* A copy of the config or of the defaults, with the environment's say. NULL if memory ran out. */
struct accel_config *config_resolve(const struct accel_config *config);

/* As accel_config_set_sources() takes them. */
struct strbuf config_list_sources(const struct accel_config *config);
bool config_names_sources(const struct accel_config *config);

void config_log(const struct accel_config *config, enum accel_log_level level, const char *format,
		...) PRINTF_LIKE(3);
