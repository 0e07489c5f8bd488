/* SPDX-License-Identifier: MIT */
/* <accelctl/cuda.h> in a build without CUDA. The symbols stay, so that programs still start. */
#include <accelctl/cuda.h>

#include "model/error.h"

#define UNUSED __attribute__((unused))

static int refuse(struct accel_error **error)
{
	return error_set(error, ACCEL_ERROR_NO_LIBRARY, "this libaccelctl was built without CUDA");
}

struct accel_cuda *accel_cuda_open(struct accel_error **error)
{
	refuse(error);
	return NULL;
}

void accel_cuda_close(UNUSED struct accel_cuda *cuda)
{
}

int accel_cuda_get_ordinal(UNUSED struct accel_cuda *cuda, UNUSED const struct accel_device *device,
			   struct accel_error **error)
{
	return refuse(error);
}

struct CUctx_st *accel_cuda_get_primary_context(UNUSED struct accel_cuda *cuda,
						UNUSED const struct accel_device *device,
						struct accel_error **error)
{
	refuse(error);
	return NULL;
}

int accel_cuda_enable_peer_access(UNUSED struct accel_cuda *cuda,
				  UNUSED const struct accel_device *from,
				  UNUSED const struct accel_device *to, struct accel_error **error)
{
	return refuse(error);
}

int accel_cuda_disable_peer_access(UNUSED struct accel_cuda *cuda,
				   UNUSED const struct accel_device *from,
				   UNUSED const struct accel_device *to, struct accel_error **error)
{
	return refuse(error);
}
