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

struct examination {
	struct accel_diagnosis *diagnosis;
	const struct accel_sample *sample;
	struct host *host;
	bool out_of_memory;
};

/* The check is a literal. The device and the mend may be NULL. */
void add_finding(struct examination *exam, enum accel_severity severity, const char *check,
		 const struct accel_device *device, const char *mend, const char *cause_format, ...)
	PRINTF_LIKE(6);

void examine_binding(struct examination *exam, const struct accel_device *device);
void examine_access(struct examination *exam, const struct accel_device *device);
void examine_problem(struct examination *exam, const struct accel_error *problem);
void examine_health(struct examination *exam, const struct accel_device *device);
void examine_readings(struct examination *exam, const struct accel_device *device);
void examine_link(struct examination *exam, const struct accel_device *device);
void examine_visibility(struct examination *exam);

/* Of a sample of every field, which the diagnosis does not keep. */
struct accel_diagnosis *diagnose(struct accel_context *context, const struct accel_sample *sample,
				 struct accel_error **error);
