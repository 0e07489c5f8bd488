/* SPDX-License-Identifier: MIT */
/* What the doctor's checks share. */
#pragma once

#include <accelctl/doctor.h>

#include "core/context.h"
#include "model/query.h"
#include "model/sample.h"

struct accel_diagnosis {
	struct accel_sample *sample;
	struct accel_finding *findings;
	size_t count;
};

struct check_context {
	struct accel_diagnosis *diagnosis;
	const struct accel_sample *sample;
	struct host *host;
	bool out_of_memory;
};

/* The check is a literal. The device and the mend may be NULL. */
void add_finding(struct check_context *checks, enum accel_severity severity, const char *check,
		 const struct accel_device *device, const char *fix, const char *cause_format, ...)
	PRINTF_LIKE(6);

void check_binding(struct check_context *checks, const struct accel_device *device);
void check_access(struct check_context *checks, const struct accel_device *device);
void check_problem(struct check_context *checks, const struct accel_error *problem);
void check_health(struct check_context *checks, const struct accel_device *device);
void check_readings(struct check_context *checks, const struct accel_device *device);
void check_link(struct check_context *checks, const struct accel_device *device);
void check_visibility(struct check_context *checks);

/* Of a sample of every field, which the diagnosis does not keep. */
struct accel_diagnosis *diagnose(struct accel_context *context, const struct accel_sample *sample,
				 struct accel_error **error);
