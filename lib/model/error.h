/* SPDX-License-Identifier: MIT */
/* Making errors, and keeping lists of them. */
#pragma once

#include <accelctl/error.h>

#include "model/source.h"
#include "util/base.h"

#define NO_NATIVE_CODE INT64_C(-1)

/* What an error is made from. It owns nothing. */
struct problem {
	enum accel_error_code code;
	int64_t native_code;
	const char *operation;
	const char *message;
};

/* The device that an error concerns. Its label opens the message. */
struct error_device {
	int index;
	const char *id;
	const char *label;
};

struct accel_error {
	struct problem problem;
	const struct source *source;
	int device_index;
	const char *device_id;
};

struct error_list {
	struct accel_error **items;
	size_t count;
};

/* Copies everything; place may be NULL. Returns NULL if memory ran out. */
struct accel_error *error_new(const struct problem *problem, const struct source *source,
			      const struct error_device *device_ref);

/* These store an error for a caller who wants one, and return -1. */
int error_set(struct accel_error **error, enum accel_error_code code, const char *format, ...)
	PRINTF_LIKE(3);
int error_set_from(struct accel_error **error, const struct problem *problem,
		   const struct source *source, const struct error_device *device_ref);
/* The errno's meaning is added to the message. */
int error_set_errno(struct accel_error **error, int number, const char *operation,
		    const char *format, ...) PRINTF_LIKE(4);
int error_set_no_memory(struct accel_error **error);

/* Gives an error to a caller who wants one, or else frees it. Returns -1. */
int error_pass_on(struct accel_error **error, struct accel_error *cause);

/* For the setters of the public API: stores a copy of the text, which may be NULL. */
int setting_replace(char **setting, const char *text, struct accel_error **error);

/* strerror() is not safe among threads everywhere. */
struct errno_text {
	char text[96];
};
struct errno_text errno_text(int number);

/* False if memory ran out. */
bool error_list_add(struct error_list *list, const struct problem *problem,
		    const struct source *source, const struct error_device *device_ref);
bool error_list_add_all(struct error_list *list, const struct error_list *from,
			const struct error_device *device_ref);
bool error_list_has(const struct error_list *list, const char *message);
bool error_list_equal(const struct error_list *a, const struct error_list *b);
void error_list_clear(struct error_list *list);
