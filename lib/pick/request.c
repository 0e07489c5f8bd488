/* SPDX-License-Identifier: MIT */
#include "pick/request.h"

#include "model/error.h"

struct accel_request *accel_request_new(size_t count)
{
	struct accel_request *request = calloc(1, sizeof(*request));

	if (request)
		request->count = count;
	return request;
}

void accel_request_free(struct accel_request *request)
{
	if (!request)
		return;
	free(request->vendor);
	free(request->near);
	free(request->candidates);
	free(request->included);
	free(request);
}

void accel_request_set_flags(struct accel_request *request, unsigned flags)
{
	request->flags = flags;
}

void accel_request_set_min_memory(struct accel_request *request, int64_t bytes)
{
	request->min_memory = bytes;
}

void accel_request_set_min_free_memory(struct accel_request *request, int64_t bytes)
{
	request->min_free_memory = bytes;
}

int accel_request_set_vendor(struct accel_request *request, const char *vendor,
			     struct accel_error **error)
{
	return setting_replace(&request->vendor, vendor, error);
}

int accel_request_set_near(struct accel_request *request, const char *interface,
			   struct accel_error **error)
{
	return setting_replace(&request->near, interface, error);
}

int accel_request_set_candidates(struct accel_request *request, const char *list,
				 struct accel_error **error)
{
	return setting_replace(&request->candidates, list, error);
}

int accel_request_set_included(struct accel_request *request, const char *list,
			       struct accel_error **error)
{
	return setting_replace(&request->included, list, error);
}
