/* SPDX-License-Identifier: MIT */
/* A diagnosis says what is wrong with a machine, and how to mend it. */
#ifndef ACCELCTL_DOCTOR_H
#define ACCELCTL_DOCTOR_H

#include <accelctl/sample.h>

struct accel_diagnosis;
struct accel_finding;

enum accel_severity {
	ACCEL_SEVERITY_NOTE, /* worth knowing, and nothing is wrong */
	ACCEL_SEVERITY_WARNING,
	ACCEL_SEVERITY_FAULT,
};

/* The name in JSON; NULL past the last. */
ACCEL_API const char *accel_severity_name(enum accel_severity severity);

/* Takes a sample of every field, and examines it. */
ACCEL_API struct accel_diagnosis *accel_diagnose(struct accel_context *context,
						 struct accel_error **error);
ACCEL_API void accel_diagnosis_free(struct accel_diagnosis *diagnosis);

/* The sample tells too which sources ran, and how long they took. */
ACCEL_API const struct accel_sample *
accel_diagnosis_get_sample(const struct accel_diagnosis *diagnosis);

/* The gravest come first. NULL past the end. */
ACCEL_API const struct accel_finding *
accel_diagnosis_get_finding(const struct accel_diagnosis *diagnosis, size_t index);

ACCEL_API enum accel_severity accel_finding_get_severity(const struct accel_finding *finding);

/* The check that found it, such as "no_driver". These names do not change. */
ACCEL_API const char *accel_finding_get_check(const struct accel_finding *finding);

/* NULL if it concerns no one device. */
ACCEL_API const struct accel_device *accel_finding_get_device(const struct accel_finding *finding);

/* A line each, for a person. The mend is NULL where there is nothing to do. */
ACCEL_API const char *accel_finding_get_cause(const struct accel_finding *finding);
ACCEL_API const char *accel_finding_get_mend(const struct accel_finding *finding);

#endif
