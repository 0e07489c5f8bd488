/* SPDX-License-Identifier: MIT */
/* This compiles only if our kernel queries agree with Linux's uapi headers. */
#include <drm/amdgpu_drm.h>
#include <drm/amdxdna_accel.h>
#include <drm/habanalabs_accel.h>
#include <drm/i915_drm.h>
#include <drm/nouveau_drm.h>
#include <drm/radeon_drm.h>
#include <drm/xe_drm.h>

#include "abi.h"
#include "sources/linux/drivers/ioctl_abi.h"

/* A request's number holds the size of its structure. */
SAME_VALUE(AMDGPU_QUERY, DRM_IOCTL_AMDGPU_INFO);
SAME_VALUE(AMDGPU_QUERY_DEVICE_INFO, AMDGPU_INFO_DEV_INFO);
SAME_VALUE(AMDGPU_FLAG_FUSION, AMDGPU_IDS_FLAGS_FUSION);
SAME_MEMBER(struct amdgpu_query, reply, struct drm_amdgpu_info, return_pointer);
SAME_MEMBER(struct amdgpu_query, reply_size, struct drm_amdgpu_info, return_size);
SAME_MEMBER(struct amdgpu_query, what, struct drm_amdgpu_info, query);
SAME_MEMBER(struct amdgpu_device_info, flags, struct drm_amdgpu_info_device, ids_flags);

SAME_VALUE(XDNA_QUERY, DRM_IOCTL_AMDXDNA_GET_INFO);
SAME_VALUE(XDNA_QUERY_SENSORS, DRM_AMDXDNA_QUERY_SENSORS);
SAME_MEMBER(struct xdna_query, what, struct amdxdna_drm_get_info, param);
SAME_MEMBER(struct xdna_query, size, struct amdxdna_drm_get_info, buffer_size);
SAME_MEMBER(struct xdna_query, reply, struct amdxdna_drm_get_info, buffer);
SAME_SIZE(struct xdna_sensor, struct amdxdna_drm_query_sensor);
SAME_MEMBER(struct xdna_sensor, value, struct amdxdna_drm_query_sensor, input);
SAME_MEMBER(struct xdna_sensor, exponent, struct amdxdna_drm_query_sensor, unitm);
SAME_MEMBER(struct xdna_sensor, type, struct amdxdna_drm_query_sensor, type);

SAME_VALUE(RADEON_QUERY_MEMORY, DRM_IOCTL_RADEON_GEM_INFO);
SAME_VALUE(RADEON_QUERY, DRM_IOCTL_RADEON_INFO);
SAME_VALUE(RADEON_QUERY_VRAM_USED, RADEON_INFO_VRAM_USAGE);
SAME_VALUE(RADEON_QUERY_MEMORY_CLOCK, RADEON_INFO_CURRENT_GPU_MCLK);
SAME_MEMBER(struct radeon_memory, vram_size, struct drm_radeon_gem_info, vram_size);
SAME_MEMBER(struct radeon_query, what, struct drm_radeon_info, request);
SAME_MEMBER(struct radeon_query, reply, struct drm_radeon_info, value);

SAME_VALUE(NOUVEAU_QUERY, DRM_IOCTL_NOUVEAU_GETPARAM);
SAME_VALUE(NOUVEAU_QUERY_VRAM_SIZE, NOUVEAU_GETPARAM_FB_SIZE);
SAME_VALUE(NOUVEAU_QUERY_VRAM_USED, NOUVEAU_GETPARAM_VRAM_USED);
SAME_MEMBER(struct nouveau_query, what, struct drm_nouveau_getparam, param);
SAME_MEMBER(struct nouveau_query, value, struct drm_nouveau_getparam, value);

SAME_VALUE(I915_QUERY, DRM_IOCTL_I915_QUERY);
SAME_VALUE(I915_QUERY_REGIONS, DRM_I915_QUERY_MEMORY_REGIONS);
SAME_VALUE(INTEL_MEMORY_SYSTEM, I915_MEMORY_CLASS_SYSTEM);
SAME_VALUE(INTEL_MEMORY_DEVICE, I915_MEMORY_CLASS_DEVICE);
SAME_MEMBER(struct i915_query, item_count, struct drm_i915_query, num_items);
SAME_MEMBER(struct i915_query, items, struct drm_i915_query, items_ptr);
SAME_SIZE(struct i915_query_item, struct drm_i915_query_item);
SAME_MEMBER(struct i915_query_item, what, struct drm_i915_query_item, query_id);
SAME_MEMBER(struct i915_query_item, length, struct drm_i915_query_item, length);
SAME_MEMBER(struct i915_query_item, reply, struct drm_i915_query_item, data_ptr);
SAME_MEMBER(struct i915_regions, count, struct drm_i915_query_memory_regions, num_regions);
SAME_PLACE(struct i915_regions, regions, struct drm_i915_query_memory_regions, regions);
SAME_SIZE(struct i915_region, struct drm_i915_memory_region_info);
SAME_MEMBER(struct i915_region, memory_class, struct drm_i915_memory_region_info,
	    region.memory_class);
SAME_MEMBER(struct i915_region, size, struct drm_i915_memory_region_info, probed_size);
SAME_MEMBER(struct i915_region, unallocated, struct drm_i915_memory_region_info, unallocated_size);

SAME_VALUE(XE_QUERY, DRM_IOCTL_XE_DEVICE_QUERY);
SAME_VALUE(XE_QUERY_REGIONS, DRM_XE_DEVICE_QUERY_MEM_REGIONS);
SAME_VALUE(INTEL_MEMORY_SYSTEM, DRM_XE_MEM_REGION_CLASS_SYSMEM);
SAME_VALUE(INTEL_MEMORY_DEVICE, DRM_XE_MEM_REGION_CLASS_VRAM);
SAME_MEMBER(struct xe_query, what, struct drm_xe_device_query, query);
SAME_MEMBER(struct xe_query, size, struct drm_xe_device_query, size);
SAME_MEMBER(struct xe_query, reply, struct drm_xe_device_query, data);
SAME_MEMBER(struct xe_regions, count, struct drm_xe_query_mem_regions, num_mem_regions);
SAME_PLACE(struct xe_regions, regions, struct drm_xe_query_mem_regions, mem_regions);
SAME_SIZE(struct xe_region, struct drm_xe_mem_region);
SAME_MEMBER(struct xe_region, memory_class, struct drm_xe_mem_region, mem_class);
SAME_MEMBER(struct xe_region, size, struct drm_xe_mem_region, total_size);
SAME_MEMBER(struct xe_region, used, struct drm_xe_mem_region, used);

SAME_VALUE(GAUDI_QUERY, DRM_IOCTL_HL_INFO);
SAME_VALUE(GAUDI_QUERY_HARDWARE, HL_INFO_HW_IP_INFO);
SAME_VALUE(GAUDI_QUERY_FREE_MEMORY, HL_INFO_DRAM_USAGE);
SAME_VALUE(GAUDI_QUERY_UTILIZATION, HL_INFO_DEVICE_UTILIZATION);
SAME_VALUE(GAUDI_QUERY_THROTTLE, HL_INFO_CLK_THROTTLE_REASON);
SAME_VALUE(GAUDI_QUERY_ENERGY, HL_INFO_TOTAL_ENERGY);
SAME_VALUE(GAUDI_QUERY_POWER, HL_INFO_POWER);
SAME_VALUE(GAUDI_THROTTLE_POWER, HL_CLK_THROTTLE_POWER);
SAME_VALUE(GAUDI_THROTTLE_THERMAL, HL_CLK_THROTTLE_THERMAL);
SAME_MEMBER(struct gaudi_query, reply, struct hl_info_args, return_pointer);
SAME_MEMBER(struct gaudi_query, reply_size, struct hl_info_args, return_size);
SAME_MEMBER(struct gaudi_query, what, struct hl_info_args, op);
SAME_MEMBER(struct gaudi_query, period_ms, struct hl_info_args, period_ms);
SAME_MEMBER(struct gaudi_hardware, dram_size, struct hl_info_hw_ip_info, dram_size);
SAME_MEMBER(struct gaudi_hardware, module_id, struct hl_info_hw_ip_info, module_id);

/* Of these replies we take the first member. */
struct first {
	union {
		uint64_t wide;
		uint32_t narrow;
	};
};
SAME_MEMBER(struct first, wide, struct hl_info_dram_usage, dram_free_mem);
SAME_MEMBER(struct first, wide, struct hl_info_energy, total_energy_consumption);
SAME_MEMBER(struct first, wide, struct hl_power_info, power);
SAME_MEMBER(struct first, narrow, struct hl_info_device_utilization, utilization);
SAME_MEMBER(struct first, narrow, struct hl_info_clk_throttle, clk_throttling_reason);
