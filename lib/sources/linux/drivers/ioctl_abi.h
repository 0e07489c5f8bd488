/* SPDX-License-Identifier: MIT */
/*
 * The kernel queries that we make, declared from Linux's uapi headers and Neuron's driver. We
 * declare them ourselves because a build machine's headers are often too old. The reference tests
 * compare them with the real ones.
 */
#pragma once

#include <stdint.h>

#include "platform/ioctl.h"

#define DRM_DRIVER_REQUEST(direction, number, type) direction('d', 0x40 + (number), type)

struct amdgpu_query {
	uint64_t reply;
	uint32_t reply_size;
	uint32_t what;
	uint32_t unused[4];
};

/* The start of the device information; the kernel cuts its reply to our size. */
struct amdgpu_device_info {
	uint32_t unused[34];
	uint64_t flags;
};

#define AMDGPU_QUERY DRM_DRIVER_REQUEST(IOCTL_W, 0x05, struct amdgpu_query)
#define AMDGPU_QUERY_DEVICE_INFO 0x16
#define AMDGPU_FLAG_FUSION 0x1

struct radeon_memory {
	uint64_t gart_size;
	uint64_t vram_size;
	uint64_t vram_visible;
};

struct radeon_query {
	uint32_t what;
	uint32_t unused;
	uint64_t reply;
};

#define RADEON_QUERY_MEMORY DRM_DRIVER_REQUEST(IOCTL_WR, 0x1c, struct radeon_memory)
#define RADEON_QUERY DRM_DRIVER_REQUEST(IOCTL_WR, 0x27, struct radeon_query)
#define RADEON_QUERY_VRAM_USED 0x1e    /* 64 bits */
#define RADEON_QUERY_MEMORY_CLOCK 0x23 /* 32 bits, MHz */

struct nouveau_query {
	uint64_t what;
	uint64_t value;
};

#define NOUVEAU_QUERY DRM_DRIVER_REQUEST(IOCTL_WR, 0x00, struct nouveau_query)
#define NOUVEAU_QUERY_VRAM_SIZE 8
#define NOUVEAU_QUERY_VRAM_USED 19

struct i915_query {
	uint32_t item_count;
	uint32_t flags;
	uint64_t items;
};

struct i915_query_item {
	uint64_t what;
	int32_t length; /* comes back as a negative error number if this item failed */
	uint32_t flags;
	uint64_t reply;
};

struct i915_region {
	uint16_t memory_class;
	uint16_t instance;
	uint32_t unused;
	uint64_t size;
	uint64_t unallocated;
	uint64_t unused_tail[8];
};

#define INTEL_MAX_REGIONS 16

struct i915_regions {
	uint32_t count;
	uint32_t unused[3];
	struct i915_region regions[INTEL_MAX_REGIONS];
};

#define I915_QUERY DRM_DRIVER_REQUEST(IOCTL_WR, 0x39, struct i915_query)
#define I915_QUERY_REGIONS 4

struct xe_query {
	uint64_t extensions;
	uint32_t what;
	uint32_t size;
	uint64_t reply;
	uint64_t unused[2];
};

struct xe_region {
	uint16_t memory_class;
	uint16_t instance;
	uint32_t page_size;
	uint64_t size;
	uint64_t used;
	uint64_t unused[8];
};

struct xe_regions {
	uint32_t count;
	uint32_t unused;
	struct xe_region regions[INTEL_MAX_REGIONS];
};

#define XE_QUERY DRM_DRIVER_REQUEST(IOCTL_WR, 0x00, struct xe_query)
#define XE_QUERY_REGIONS 1

/* The same in both drivers. */
#define INTEL_MEMORY_SYSTEM 0
#define INTEL_MEMORY_DEVICE 1

struct gaudi_query {
	uint64_t reply;
	uint32_t reply_size;
	uint32_t what;
	uint32_t period_ms;
	uint32_t unused;
};

/* The start of the hardware information; the kernel cuts its reply to our size. */
struct gaudi_hardware {
	uint64_t unused[2];
	uint64_t dram_size;
	uint32_t unused_middle[3];
	uint32_t module_id;
};

#define GAUDI_QUERY DRM_DRIVER_REQUEST(IOCTL_WR, 0x00, struct gaudi_query)
#define GAUDI_QUERY_BEFORE_ACCEL IOCTL_WR('H', 0x01, struct gaudi_query)
#define GAUDI_QUERY_HARDWARE 0
#define GAUDI_QUERY_FREE_MEMORY 2 /* 64 bits */
#define GAUDI_QUERY_UTILIZATION 6 /* 32 bits */
#define GAUDI_QUERY_THROTTLE 13	  /* 32 bits */
#define GAUDI_QUERY_ENERGY 15	  /* 64 bits */
#define GAUDI_QUERY_POWER 17	  /* 64 bits */
#define GAUDI_THROTTLE_POWER 0x1
#define GAUDI_THROTTLE_THERMAL 0x2

struct xdna_query {
	uint32_t what;
	uint32_t size; /* of the room, and then of the reply, which is cut to whole sensors */
	uint64_t reply;
};

struct xdna_sensor {
	uint8_t label[64];
	uint32_t value;
	uint32_t unused[23];
	int8_t exponent;
	uint8_t type;
	uint8_t unused_tail[6];
};

/* Power, temperature and eight columns, with room to spare. */
#define XDNA_MAX_SENSORS 16

#define XDNA_QUERY DRM_DRIVER_REQUEST(IOCTL_WR, 0x07, struct xdna_query)
#define XDNA_QUERY_SENSORS 4
#define XDNA_SENSOR_COLUMN 1 /* percent; newer than the tests' header */

struct neuron_address {
	uint32_t offset; /* from the device that was opened */
	uint32_t domain;
	uint32_t bus;
	uint8_t slot;
	uint8_t function;
};

/* The driver does encode the size of a pointer. */
#define NEURON_QUERY_ADDRESS IOCTL_R('N', 106, struct neuron_address *)
