/* SPDX-License-Identifier: MIT */
/* Errors: why a call failed, or what went wrong on the way to an answer (a "problem"). */
#ifndef ACCELCTL_ERROR_H
#define ACCELCTL_ERROR_H

#include <accelctl/api.h>

struct accel_error;

enum accel_error_code {
	ACCEL_ERROR_MEMORY = 1,	      /* an allocation failed */
	ACCEL_ERROR_INVALID,	      /* an argument makes no sense */
	ACCEL_ERROR_MACHINE,	      /* the machine to describe cannot be read */
	ACCEL_ERROR_NO_MATCH,	      /* a selector names no device, or more than one */
	ACCEL_ERROR_FORKED,	      /* the context belongs to the parent process */
	ACCEL_ERROR_SYSTEM,	      /* a system call failed; the native code is its errno */
	ACCEL_ERROR_BAD_DATA,	      /* a file or reply holds nonsense */
	ACCEL_ERROR_DENIED,	      /* this process may not ask */
	ACCEL_ERROR_NO_LIBRARY,	      /* a vendor's library is missing or unusable */
	ACCEL_ERROR_NO_DRIVER,	      /* the library is there, but its kernel driver is not */
	ACCEL_ERROR_VERSION_MISMATCH, /* the library and its kernel driver differ */
	ACCEL_ERROR_DRIVER,	      /* any other failure of a driver or library */
	ACCEL_ERROR_LOST,	      /* the device has left the bus */
	ACCEL_ERROR_TIMEOUT,	      /* no answer came by the deadline */
	ACCEL_ERROR_WORKER,	      /* the worker process could not start, or died */
	ACCEL_ERROR_NOT_VISIBLE,      /* CUDA does not show the device to this process */
	ACCEL_ERROR_PEER_UNSUPPORTED, /* one device cannot reach the other's memory */
	ACCEL_ERROR_CONTEXT,	      /* a CUDA context failed to start */
	ACCEL_ERROR_UNMET,	      /* too few devices meet a request */
};

/* The code's name in JSON, such as "no_library"; NULL if there is no such code. */
ACCEL_API const char *accel_error_code_name(enum accel_error_code code);

ACCEL_API enum accel_error_code accel_error_get_code(const struct accel_error *error);

/* One line for a person. It names the cause and the place, and is never NULL. */
ACCEL_API const char *accel_error_get_message(const struct accel_error *error);

/* The source that was being asked, such as "nvml", or NULL. */
ACCEL_API const char *accel_error_get_source(const struct accel_error *error);

/* What was being done: a driver function, a file's path or one of our own steps; or NULL. */
ACCEL_API const char *accel_error_get_operation(const struct accel_error *error);

/* The id and the index of the device concerned; NULL and -1 if there is none. */
ACCEL_API const char *accel_error_get_device_id(const struct accel_error *error);
ACCEL_API int accel_error_get_device_index(const struct accel_error *error);

/* The vendor library's own result, or an errno from the kernel; -1 if there is neither. */
ACCEL_API int64_t accel_error_get_native_code(const struct accel_error *error);

ACCEL_API void accel_error_free(struct accel_error *error);

#endif
