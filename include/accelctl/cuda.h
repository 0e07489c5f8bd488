/* SPDX-License-Identifier: MIT */
/*
 * CUDA contexts and peer access. These functions load a vendor's library into your process, so
 * accelctl.h does not include this header. Its general rules still hold. No deadline applies here:
 * a call blocks for as long as the driver does. Once CUDA has started, a forked child cannot use
 * it, and its calls fail with ACCEL_ERROR_FORKED.
 *
 * Devices may come from any inventory of this machine. They are matched by UUID or PCI address, so
 * CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER cannot cause a wrong match. A device that CUDA does
 * not show fails with ACCEL_ERROR_NOT_VISIBLE, whose message lists the visible ones.
 *
 * A handle may be shared among threads. No call changes the thread's current CUDA context.
 */
#ifndef ACCELCTL_CUDA_H
#define ACCELCTL_CUDA_H

#include <accelctl/inventory.h>

struct accel_cuda;

/* The driver's CUcontext points to this. */
struct CUctx_st;

/*
 * Loads libcuda.so.1 and initializes it. It creates no CUDA context.
 *
 * @return A handle to close with accel_cuda_close(), or NULL. ACCEL_ERROR_NO_LIBRARY means that
 *     CUDA is missing, or that libaccelctl was built without it.
 */
ACCEL_API struct accel_cuda *accel_cuda_open(struct accel_error **error);

/*
 * Releases the CUDA contexts that the handle retained, and frees it. The driver destroys a context
 * that nobody else holds, and its peer access with it. No other thread may be using the handle.
 * NULL is accepted.
 */
ACCEL_API void accel_cuda_close(struct accel_cuda *cuda);

/* Returns the device's CUDA ordinal in this process, or -1 on failure. */
ACCEL_API int accel_cuda_get_ordinal(struct accel_cuda *cuda, const struct accel_device *device,
				     struct accel_error **error);

/*
 * Retains the device's primary context, which is the one that CUDA's runtime uses.
 *
 * @return The context, or NULL: ACCEL_ERROR_CONTEXT means that it did not start. The handle holds
 *     it until accel_cuda_close(); do not release it yourself.
 */
ACCEL_API struct CUctx_st *accel_cuda_get_primary_context(struct accel_cuda *cuda,
							  const struct accel_device *device,
							  struct accel_error **error);

/*
 * Lets code on "from" access the memory of "to", in that direction only. A device and itself
 * succeed, and so does a pair that already has access.
 *
 * @return 0, or -1. A pair that the hardware cannot connect fails with
 *     ACCEL_ERROR_PEER_UNSUPPORTED, before any context is created.
 */
ACCEL_API int accel_cuda_enable_peer_access(struct accel_cuda *cuda,
					    const struct accel_device *from,
					    const struct accel_device *to,
					    struct accel_error **error);

/*
 * Undoes accel_cuda_enable_peer_access(). A device and itself succeed, and so does a pair whose
 * access is already disabled.
 *
 * @return 0, or -1 with the same errors.
 */
ACCEL_API int accel_cuda_disable_peer_access(struct accel_cuda *cuda,
					     const struct accel_device *from,
					     const struct accel_device *to,
					     struct accel_error **error);

#endif
