/* SPDX-License-Identifier: MIT */
/* This compiles only if our CUDA declarations agree with NVIDIA's cuda.h. */
#include <cuda.h>

/* The header hides the first form of these two behind the second; the driver exports both. */
#undef cuDeviceGetUuid
#undef cuDevicePrimaryCtxRelease
__typeof__(cuDeviceGetUuid_v2) cuDeviceGetUuid;
__typeof__(cuDevicePrimaryCtxRelease_v2) cuDevicePrimaryCtxRelease;

#include "abi.h"
#include "sources/cuda/abi.h"

SAME_SIZE(cuda_result, CUresult);
SAME_SIZE(cuda_attribute, CUdevice_attribute);
SAME_SIZE(cuda_peer_attribute, CUdevice_P2PAttribute);
SAME_SIZE(cuda_uuid, CUuuid);

#define SAME_RESULT(name) SAME_VALUE(CUDA_##name, CUDA_ERROR_##name)
SAME_VALUE(CUDA_OK, CUDA_SUCCESS);
SAME_RESULT(INVALID_VALUE);
SAME_RESULT(NOT_INITIALIZED);
SAME_RESULT(STUB_LIBRARY);
SAME_RESULT(NO_DEVICE);
SAME_RESULT(INVALID_DEVICE);
SAME_RESULT(INVALID_CONTEXT);
SAME_RESULT(PEER_ACCESS_UNSUPPORTED);
SAME_RESULT(NOT_FOUND);
SAME_RESULT(PEER_ACCESS_ALREADY_ENABLED);
SAME_RESULT(PEER_ACCESS_NOT_ENABLED);
SAME_RESULT(NOT_SUPPORTED);
SAME_RESULT(SYSTEM_DRIVER_MISMATCH);
SAME_RESULT(COMPAT_NOT_SUPPORTED_ON_DEVICE);

SAME_VALUE(CUDA_IS_INTEGRATED, CU_DEVICE_ATTRIBUTE_INTEGRATED);
SAME_VALUE(CUDA_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME_VALUE(CUDA_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
SAME_VALUE(CUDA_PEER_RANK, CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK);
SAME_VALUE(CUDA_PEER_ATOMICS, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED);

/* Our device and context types must be the very same; the others were compared above. */
#define cuda_result CUresult
#define cuda_attribute CUdevice_attribute
#define cuda_peer_attribute CUdevice_P2PAttribute
#define cuda_uuid CUuuid

#define X(name, parameters, shape) SAME_FUNCTION(name, CUresult parameters);
CUDA_FUNCTIONS(X)
