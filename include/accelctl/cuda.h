/* SPDX-License-Identifier: MIT */
/*
 * CUDA contexts and peer access. This is the one part of accelctl that loads a vendor's library
 * into your process, so accelctl.h leaves it out. No deadline protects you here, and once CUDA has
 * started, a child that you fork cannot use it.
 *
 * Devices come from any inventory of this machine. They are matched by UUID or PCI address, so
 * CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER cannot make one stand for another. One that CUDA does
 * not show fails with ACCEL_ERROR_NOT_VISIBLE, whose message lists those that it does. A handle may
 * be shared among threads, and no call changes the thread's current context.
 */
#ifndef ACCELCTL_CUDA_H
#define ACCELCTL_CUDA_H

#include <accelctl/inventory.h>

struct accel_cuda;

/* The driver's CUcontext points to this. */
struct CUctx_st;

/* Loads libcuda.so.1 and starts it. It creates no context. */
ACCEL_API struct accel_cuda *accel_cuda_open(struct accel_error **error);

/*
 * Releases the contexts that this handle retained; NULL is accepted. The driver destroys one that
 * nobody else holds, and its peer access with it.
 */
ACCEL_API void accel_cuda_close(struct accel_cuda *cuda);

/* The device's ordinal in this process, or -1. */
ACCEL_API int accel_cuda_get_ordinal(struct accel_cuda *cuda, const struct accel_device *device,
				     struct accel_error **error);

/*
 * The device's primary context, the one that CUDA's runtime uses, retained until the handle is
 * closed. One that does not start fails with ACCEL_ERROR_CONTEXT.
 */
ACCEL_API struct CUctx_st *accel_cuda_get_primary_context(struct accel_cuda *cuda,
							  const struct accel_device *device,
							  struct accel_error **error);

/*
 * Lets code on one device reach the other's memory, in that direction only; or stops it. A device
 * and itself, and a pair that is already so, succeed. A pair that the hardware cannot connect fails
 * with ACCEL_ERROR_PEER_UNSUPPORTED, before any context is made.
 */
ACCEL_API int accel_cuda_enable_peer_access(struct accel_cuda *cuda,
					    const struct accel_device *from,
					    const struct accel_device *to,
					    struct accel_error **error);
ACCEL_API int accel_cuda_disable_peer_access(struct accel_cuda *cuda,
					     const struct accel_device *from,
					     const struct accel_device *to,
					     struct accel_error **error);

#endif
