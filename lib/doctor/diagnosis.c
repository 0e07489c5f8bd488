/* SPDX-License-Identifier: MIT */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "doctor/doctor.h"
#include "util/text.h"

struct accel_finding {
	enum accel_severity severity;
	const char *check;
	const struct accel_device *device;
	char *cause, *fix;
};

void add_finding(struct check_context *checks, enum accel_severity severity, const char *check,
		 const struct accel_device *device, const char *fix, const char *cause_format, ...)
{
	struct accel_diagnosis *diagnosis = checks->diagnosis;
	struct accel_finding *all =
		array_make_room(diagnosis->findings, diagnosis->count, sizeof(*all));
	char cause[1024];
	va_list arguments;

	checks->out_of_memory |= !all;
	if (!all)
		return;
	va_start(arguments, cause_format);
	vsnprintf(cause, sizeof(cause), cause_format, arguments);
	va_end(arguments);
	text_make_printable(cause);
	diagnosis->findings = all;

	size_t at = diagnosis->count++;

	for (; at && all[at - 1].severity < severity; at--)
		all[at] = all[at - 1];
	all[at] = (struct accel_finding){ severity, check, device, strdup(cause),
					  fix ? strdup(fix) : NULL };
	if (all[at].fix)
		text_make_printable(all[at].fix);
	checks->out_of_memory |= !all[at].cause || (fix && !all[at].fix);
}

static void run_checks(struct check_context *checks)
{
	const struct accel_inventory *inventory = checks->sample->inventory;

	for (size_t i = 0; i < accel_sample_get_problem_count(checks->sample); i++)
		check_problem(checks, accel_sample_get_problem(checks->sample, i));
	for (size_t i = 0; i < inventory->device_count; i++) {
		check_binding(checks, inventory->devices[i]);
		check_access(checks, inventory->devices[i]);
		check_health(checks, inventory->devices[i]);
		check_readings(checks, inventory->devices[i]);
	}
	check_visibility(checks);
}

struct accel_diagnosis *diagnose(struct accel_context *context, const struct accel_sample *sample,
				 struct accel_error **error)
{
	struct check_context checks = { calloc(1, sizeof(struct accel_diagnosis)), sample,
					context->host, false };

	if (checks.diagnosis && context_enter(context, error)) {
		free(checks.diagnosis);
		return NULL;
	}
	if (checks.diagnosis) {
		run_checks(&checks);
		context_leave(context);
	}
	if (checks.diagnosis && !checks.out_of_memory)
		return checks.diagnosis;
	accel_diagnosis_free(checks.diagnosis);
	error_set_no_memory(error);
	return NULL;
}

struct accel_diagnosis *accel_diagnose(struct accel_context *context, struct accel_error **error)
{
	struct accel_sample *sample = accel_sample(context, &query_of_everything, error);
	struct accel_diagnosis *diagnosis = sample ? diagnose(context, sample, error) : NULL;

	if (diagnosis)
		diagnosis->sample = sample;
	else
		accel_sample_free(sample);
	return diagnosis;
}

void accel_diagnosis_free(struct accel_diagnosis *diagnosis)
{
	if (!diagnosis)
		return;
	for (size_t i = 0; i < diagnosis->count; i++) {
		free(diagnosis->findings[i].cause);
		free(diagnosis->findings[i].fix);
	}
	free(diagnosis->findings);
	accel_sample_free(diagnosis->sample);
	free(diagnosis);
}

const char *accel_severity_name(enum accel_severity severity)
{
	static const char *const names[] = { [ACCEL_SEVERITY_NOTE] = "note",
					     [ACCEL_SEVERITY_WARNING] = "warning",
					     [ACCEL_SEVERITY_FAULT] = "fault" };

	return NAME_IN(names, severity);
}

const struct accel_sample *accel_diagnosis_get_sample(const struct accel_diagnosis *diagnosis)
{
	return diagnosis->sample;
}

const struct accel_finding *accel_diagnosis_get_finding(const struct accel_diagnosis *diagnosis,
							size_t index)
{
	return index < diagnosis->count ? &diagnosis->findings[index] : NULL;
}

enum accel_severity accel_finding_get_severity(const struct accel_finding *finding)
{
	return finding->severity;
}

const char *accel_finding_get_check(const struct accel_finding *finding)
{
	return finding->check;
}

const struct accel_device *accel_finding_get_device(const struct accel_finding *finding)
{
	return finding->device;
}

const char *accel_finding_get_cause(const struct accel_finding *finding)
{
	return finding->cause;
}

const char *accel_finding_get_mend(const struct accel_finding *finding)
{
	return finding->fix;
}
