/* SPDX-License-Identifier: MIT */
/*
 * A diagnosis is a list of findings. Each says what is wrong with a machine, and how to fix it. A
 * diagnosis never changes, and owns its findings.
 */
#ifndef ACCELCTL_DOCTOR_H
#define ACCELCTL_DOCTOR_H

#include <accelctl/sample.h>

struct accel_diagnosis;
struct accel_finding;

enum accel_severity {
	ACCEL_SEVERITY_NOTE, /* information; nothing is wrong */
	ACCEL_SEVERITY_WARNING,
	ACCEL_SEVERITY_FAULT,
};

/* Returns the severity's name in JSON, or NULL past the last value. */
ACCEL_API const char *accel_severity_name(enum accel_severity severity);

/*
 * Takes a sample of every field and runs all checks.
 *
 * @return A diagnosis to free with accel_diagnosis_free(), or NULL. A faulty machine is not a
 *     failure: it gives findings.
 */
ACCEL_API struct accel_diagnosis *accel_diagnose(struct accel_context *context,
						 struct accel_error **error);

/* Frees a diagnosis with its sample and findings. */
ACCEL_API void accel_diagnosis_free(struct accel_diagnosis *diagnosis);

/*
 * Returns the sample that was checked, which also shows which sources ran and how long they took.
 */
ACCEL_API const struct accel_sample *
accel_diagnosis_get_sample(const struct accel_diagnosis *diagnosis);

/* Returns a finding, or NULL past the end. The most severe come first. */
ACCEL_API const struct accel_finding *
accel_diagnosis_get_finding(const struct accel_diagnosis *diagnosis, size_t index);

/* Returns how severe the finding is. */
ACCEL_API enum accel_severity accel_finding_get_severity(const struct accel_finding *finding);

/* Returns the name of the check that found it, such as "no_driver". These names do not change. */
ACCEL_API const char *accel_finding_get_check(const struct accel_finding *finding);

/* Returns the device concerned, or NULL if the finding is not about a single device. */
ACCEL_API const struct accel_device *accel_finding_get_device(const struct accel_finding *finding);

/* Returns one line for a person that says what is wrong. */
ACCEL_API const char *accel_finding_get_cause(const struct accel_finding *finding);

/* Returns the "mend": one line with the suggested fix, or NULL if there is nothing to do. */
ACCEL_API const char *accel_finding_get_mend(const struct accel_finding *finding);

#endif
