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
	char *cause, *mend;
};

void add_finding(struct examination *exam, enum accel_severity severity, const char *check,
		 const struct accel_device *device, const char *mend, const char *cause_format, ...)
{
	struct accel_diagnosis *diagnosis = exam->diagnosis;
	struct accel_finding *all =
		array_make_room(diagnosis->findings, diagnosis->count, sizeof(*all));
	char cause[1024];
	va_list arguments;

	exam->out_of_memory |= !all;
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
					  mend ? strdup(mend) : NULL };
	if (all[at].mend)
		text_make_printable(all[at].mend);
	exam->out_of_memory |= !all[at].cause || (mend && !all[at].mend);
}

static void examine(struct examination *exam)
{
	const struct accel_inventory *inventory = exam->sample->inventory;

	for (size_t i = 0; i < accel_sample_get_problem_count(exam->sample); i++)
		examine_problem(exam, accel_sample_get_problem(exam->sample, i));
	for (size_t i = 0; i < inventory->device_count; i++) {
		examine_binding(exam, inventory->devices[i]);
		examine_access(exam, inventory->devices[i]);
		examine_health(exam, inventory->devices[i]);
		examine_readings(exam, inventory->devices[i]);
	}
	examine_visibility(exam);
}

struct accel_diagnosis *diagnose(struct accel_context *context, const struct accel_sample *sample,
				 struct accel_error **error)
{
	struct examination exam = { calloc(1, sizeof(struct accel_diagnosis)), sample,
				    context->host, false };

	if (exam.diagnosis && context_enter(context, error)) {
		free(exam.diagnosis);
		return NULL;
	}
	if (exam.diagnosis) {
		examine(&exam);
		context_leave(context);
	}
	if (exam.diagnosis && !exam.out_of_memory)
		return exam.diagnosis;
	accel_diagnosis_free(exam.diagnosis);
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
		free(diagnosis->findings[i].mend);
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
	return finding->mend;
}
