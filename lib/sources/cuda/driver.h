/* SPDX-License-Identifier: MIT */
/* Starting CUDA's driver and learning which device an ordinal is. None of this makes a context. */
#pragma once

#include "host/library.h"
#include "model/fact.h"
#include "sources/cuda/abi.h"

#define CUDA_UUID_TEXT_SIZE sizeof("GPU-01234567-0123-0123-0123-0123456789ab")

struct cuda_driver {
	struct library library;
	struct cuda_api api;
};

/* Calls towards one end, and the last one made, for its report. */
struct cuda_task {
	struct cuda_driver *driver;
	struct sink *sink;
	const char *purpose; /* such as "describe the device" */
	const char *function;
	struct library_call call;
};

static inline bool cuda_begin(struct cuda_task *task, const char *function, bool exists)
{
	task->function = function;
	set_operation(task->sink, function);
	return exists;
}

/* Any symbol may be missing. */
#define CUDA_CALL(task, name, ...)                                                                 \
	(cuda_begin(task, #name, (task)->driver->api.name)                                         \
		 ? (cuda_result)LIBRARY_CALL(&(task)->driver->library, &(task)->call,              \
					     LIBRARY_INDEX(&(task)->driver->api, name),            \
					     (task)->driver->api.name(__VA_ARGS__), __VA_ARGS__)   \
		 : CUDA_NOT_FOUND)

/* Reports the last call's failure with the given code. Returns false. */
bool cuda_report(struct cuda_task *task, enum accel_error_code code, cuda_result result);
bool cuda_report_bad_data(struct cuda_task *task);

/* For a call that a driver need not have: true if it answered. Only a real failure is reported. */
bool cuda_answered(struct cuda_task *task, cuda_result result);

/* Loads and starts the driver. Returns how many devices it shows, or reports and returns -1. */
int cuda_start(struct cuda_driver *driver, struct host *host, struct sink *sink);

struct cuda_identity {
	cuda_device device;
	int64_t address;
	char uuid[CUDA_UUID_TEXT_SIZE]; /* the GPU's; empty if unknown, as are the next two */
	char instance_uuid[CUDA_UUID_TEXT_SIZE]; /* the MIG instance's */
	char name[256];
	bool is_instance;
};

/* False if the ordinal gives no device at all. */
bool cuda_identify(struct cuda_task *task, int ordinal, struct cuda_identity *identity);
