/* SPDX-License-Identifier: MIT */
/* What Sysman's results mean to us, and its way of listing things. */
#include <string.h>

#include "sources/level_zero/sysman.h"

enum accel_status sysman_evaluate(struct sysman_task *task, sysman_result result)
{
	switch (result) {
	case SYSMAN_OK:
		return ACCEL_STATUS_FRESH;
	case SYSMAN_UNSUPPORTED_FEATURE:
	case SYSMAN_UNSUPPORTED_VERSION:
	case SYSMAN_DEPENDENCY_UNAVAILABLE:
	case SYSMAN_UNINITIALIZED: /* the loader's word for a function that the driver lacks */
		return ACCEL_STATUS_UNSUPPORTED;
	case SYSMAN_INSUFFICIENT_PERMISSIONS:
		return ACCEL_STATUS_DENIED;
	case SYSMAN_NOT_AVAILABLE:
	case SYSMAN_NOT_RECORDED:
	case SYSMAN_DEVICE_IN_LOW_POWER_STATE:
		return ACCEL_STATUS_UNAVAILABLE;
	case SYSMAN_DEVICE_LOST:
	case SYSMAN_DEVICE_REQUIRES_RESET:
		if (!task->lost)
			emit_problem(task->sink, ACCEL_ERROR_LOST, task->function, result,
				     "%s failed: the device is lost, or needs a reset (%#x)",
				     task->function, result);
		emit_number(task->sink, ATTR_STATE, ACCEL_STATE_LOST);
		task->lost = true;
		return ACCEL_STATUS_LOST;
	default:
		emit_problem(task->sink, ACCEL_ERROR_DRIVER, task->function, result,
			     "%s failed (%#x)", task->function, result);
		return ACCEL_STATUS_UNAVAILABLE;
	}
}

enum accel_status sysman_report_bad_data(struct sysman_task *task)
{
	emit_problem(task->sink, ACCEL_ERROR_BAD_DATA, task->function, NO_NATIVE_CODE,
		     "%s gave an impossible answer", task->function);
	return ACCEL_STATUS_UNAVAILABLE;
}

static enum accel_status call_list(struct sysman_task *task, size_t function, sysman_handle parent,
				   uint32_t *count, sysman_handle *handles)
{
	struct library *library = &task->sysman->library;
	sysman_result (*list)(sysman_handle, uint32_t *, sysman_handle *);

	memcpy(&list, (void **)&task->sysman->api + function, sizeof(list));
	if (!sysman_begin(task, library->spec->symbols[function].name, list))
		return ACCEL_STATUS_UNSUPPORTED;
	return sysman_evaluate(task, (sysman_result)LIBRARY_CALL(library, &task->call, function,
								 list(parent, count, handles),
								 parent, count, handles));
}

enum accel_status sysman_list(struct sysman_task *task, size_t function, sysman_handle parent,
			      sysman_handle *handles, size_t *count)
{
	uint32_t offered = 0;

	*count = 0;

	enum accel_status status = call_list(task, function, parent, &offered, NULL);

	if (status != ACCEL_STATUS_FRESH || !offered)
		return status;
	if (offered > MAX_COMPONENTS)
		return sysman_report_bad_data(task);

	uint32_t given = offered;

	memset(handles, 0, offered * sizeof(void *));
	status = call_list(task, function, parent, &given, handles);

	/* A driver may succeed and fill in nothing. */
	for (uint32_t i = 0; status == ACCEL_STATUS_FRESH && i < given && i < offered; i++)
		if (handles[i])
			handles[(*count)++] = handles[i];
	return status;
}
