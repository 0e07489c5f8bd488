/* SPDX-License-Identifier: MIT */
/* This compiles only if our NVML declarations agree with NVIDIA's nvml.h. */
#define NVML_NO_UNVERSIONED_FUNC_DEFS /* so that it declares the older forms too */
#include <nvml.h>

#include "abi.h"
#include "sources/nvml/abi.h"

SAME_SIZE(nvml_result, nvmlReturn_t);
SAME_SIZE(nvml_clock, nvmlClockType_t);
SAME_SIZE(nvml_sensor, nvmlTemperatureSensors_t);
SAME_SIZE(nvml_device, nvmlDevice_t);

#define SAME_RESULT(name) SAME_VALUE(NVML_##name, NVML_ERROR_##name)
SAME_VALUE(NVML_OK, NVML_SUCCESS);
SAME_RESULT(UNINITIALIZED);
SAME_RESULT(INVALID_ARGUMENT);
SAME_RESULT(NOT_SUPPORTED);
SAME_RESULT(NO_PERMISSION);
SAME_RESULT(NOT_FOUND);
SAME_RESULT(INSUFFICIENT_SIZE);
SAME_RESULT(DRIVER_NOT_LOADED);
SAME_RESULT(TIMEOUT);
SAME_RESULT(FUNCTION_NOT_FOUND);
SAME_RESULT(GPU_IS_LOST);
SAME_RESULT(RESET_REQUIRED);
SAME_RESULT(OPERATING_SYSTEM);
SAME_RESULT(LIB_RM_VERSION_MISMATCH);
SAME_RESULT(NO_DATA);
SAME_RESULT(ARGUMENT_VERSION_MISMATCH);
SAME_RESULT(DEPRECATED);
SAME_RESULT(NOT_READY);
SAME_RESULT(UNKNOWN);

_Static_assert(NVML_MAX_LINKS >= NVML_NVLINK_MAX_LINKS, "every link is asked about");
SAME_SIZE(nvml_switch, nvmlEnableState_t);
SAME_SIZE(nvml_far_end, nvmlIntNvLinkDeviceType_t);
SAME_SIZE(nvml_peer_question, nvmlGpuP2PCapsIndex_t);
SAME_SIZE(nvml_peer_answer, nvmlGpuP2PStatus_t);
SAME_VALUE(NVML_FAR_GPU, NVML_NVLINK_DEVICE_TYPE_GPU);
SAME_VALUE(NVML_FAR_HOST, NVML_NVLINK_DEVICE_TYPE_IBMNPU);
SAME_VALUE(NVML_FAR_SWITCH, NVML_NVLINK_DEVICE_TYPE_SWITCH);
SAME_VALUE(NVML_FAR_UNKNOWN, NVML_NVLINK_DEVICE_TYPE_UNKNOWN);
SAME_VALUE(NVML_PEER_READ, NVML_P2P_CAPS_INDEX_READ);
SAME_VALUE(NVML_PEER_NVLINK, NVML_P2P_CAPS_INDEX_NVLINK);
SAME_VALUE(NVML_PEER_OK, NVML_P2P_STATUS_OK);
SAME_VALUE(NVML_PEER_UNKNOWN, NVML_P2P_STATUS_UNKNOWN);
SAME_VALUE(NVML_FIELD_COMMON_LINK_SPEED, NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON);
SAME_VALUE(NVML_FIELD_LINK_SPEED, NVML_FI_DEV_NVLINK_GET_SPEED);

SAME_VALUE(NVML_TEXT_SIZE, NVML_DEVICE_UUID_V2_BUFFER_SIZE);
SAME_VALUE(NVML_TEXT_SIZE, NVML_DEVICE_NAME_V2_BUFFER_SIZE);
SAME_VALUE(NVML_CORE_CLOCK, NVML_CLOCK_GRAPHICS);
SAME_VALUE(NVML_MEMORY_CLOCK, NVML_CLOCK_MEM);
SAME_VALUE(NVML_DIE_SENSOR, NVML_TEMPERATURE_GPU);

SAME_VALUE(NVML_REASON_IDLE, nvmlClocksEventReasonGpuIdle);
SAME_VALUE(NVML_REASON_CLOCK_SETTING, nvmlClocksEventReasonApplicationsClocksSetting);
SAME_VALUE(NVML_REASON_POWER_CAP, nvmlClocksEventReasonSwPowerCap);
SAME_VALUE(NVML_REASON_HARDWARE, nvmlClocksThrottleReasonHwSlowdown);
SAME_VALUE(NVML_REASON_SYNC_BOOST, nvmlClocksEventReasonSyncBoost);
SAME_VALUE(NVML_REASON_THERMAL, nvmlClocksEventReasonSwThermalSlowdown);
SAME_VALUE(NVML_REASON_HARDWARE_THERMAL, nvmlClocksThrottleReasonHwThermalSlowdown);
SAME_VALUE(NVML_REASON_POWER_BRAKE, nvmlClocksThrottleReasonHwPowerBrakeSlowdown);
SAME_VALUE(NVML_REASON_DISPLAY, nvmlClocksEventReasonDisplayClockSetting);

SAME_SIZE(nvml_pci, nvmlPciInfo_t);
SAME_MEMBER(nvml_pci, domain, nvmlPciInfo_t, domain);
SAME_MEMBER(nvml_pci, bus, nvmlPciInfo_t, bus);
SAME_MEMBER(nvml_pci, slot, nvmlPciInfo_t, device);
SAME_MEMBER(nvml_pci, ids, nvmlPciInfo_t, pciDeviceId);
SAME_MEMBER(nvml_pci, bus_id, nvmlPciInfo_t, busId);

SAME_SIZE(nvml_old_memory, nvmlMemory_t);
SAME_MEMBER(nvml_old_memory, total, nvmlMemory_t, total);
SAME_MEMBER(nvml_old_memory, free, nvmlMemory_t, free);
SAME_MEMBER(nvml_old_memory, used, nvmlMemory_t, used);

SAME_VALUE(NVML_REVISION(nvml_memory, 2), nvmlMemory_v2);
SAME_MEMBER(nvml_memory, revision, nvmlMemory_v2_t, version);
SAME_MEMBER(nvml_memory, total, nvmlMemory_v2_t, total);
SAME_MEMBER(nvml_memory, reserved, nvmlMemory_v2_t, reserved);
SAME_MEMBER(nvml_memory, free, nvmlMemory_v2_t, free);
SAME_MEMBER(nvml_memory, used, nvmlMemory_v2_t, used);

SAME_SIZE(nvml_utilization, nvmlUtilization_t);
SAME_MEMBER(nvml_utilization, gpu, nvmlUtilization_t, gpu);
SAME_MEMBER(nvml_utilization, memory, nvmlUtilization_t, memory);

SAME_VALUE(NVML_REVISION(nvml_temperature, 1), nvmlTemperature_v1);
SAME_MEMBER(nvml_temperature, revision, nvmlTemperature_t, version);
SAME_MEMBER(nvml_temperature, sensor, nvmlTemperature_t, sensorType);
SAME_MEMBER(nvml_temperature, celsius, nvmlTemperature_t, temperature);

SAME_VALUE(NVML_REVISION(nvml_fan, 1), nvmlFanSpeedInfo_v1);
SAME_MEMBER(nvml_fan, revision, nvmlFanSpeedInfo_t, version);
SAME_MEMBER(nvml_fan, fan, nvmlFanSpeedInfo_t, fan);
SAME_MEMBER(nvml_fan, rpm, nvmlFanSpeedInfo_t, speed);

SAME_SIZE(nvml_field, nvmlFieldValue_t);
SAME_MEMBER(nvml_field, id, nvmlFieldValue_t, fieldId);
SAME_MEMBER(nvml_field, scope, nvmlFieldValue_t, scopeId);
SAME_MEMBER(nvml_field, type, nvmlFieldValue_t, valueType);
SAME_MEMBER(nvml_field, result, nvmlFieldValue_t, nvmlReturn);
SAME_MEMBER(nvml_field, value, nvmlFieldValue_t, value);
SAME_VALUE(NVML_TYPE_DOUBLE, NVML_VALUE_TYPE_DOUBLE);
SAME_VALUE(NVML_TYPE_UNSIGNED, NVML_VALUE_TYPE_UNSIGNED_INT);
SAME_VALUE(NVML_TYPE_UNSIGNED_LONG, NVML_VALUE_TYPE_UNSIGNED_LONG);
SAME_VALUE(NVML_TYPE_UNSIGNED_LONG_LONG, NVML_VALUE_TYPE_UNSIGNED_LONG_LONG);
SAME_VALUE(NVML_TYPE_LONG_LONG, NVML_VALUE_TYPE_SIGNED_LONG_LONG);
SAME_VALUE(NVML_TYPE_INT, NVML_VALUE_TYPE_SIGNED_INT);
SAME_VALUE(NVML_FIELD_MEMORY_TEMPERATURE, NVML_FI_DEV_MEMORY_TEMP);
SAME_VALUE(NVML_FIELD_ENERGY, NVML_FI_DEV_TOTAL_ENERGY_CONSUMPTION);
SAME_VALUE(NVML_FIELD_AVERAGE_POWER, NVML_FI_DEV_POWER_AVERAGE);
SAME_VALUE(NVML_FIELD_POWER_LIMIT, NVML_FI_DEV_POWER_CURRENT_LIMIT);

SAME_SIZE(nvml_error_kind, nvmlMemoryErrorType_t);
SAME_SIZE(nvml_error_period, nvmlEccCounterType_t);
SAME_SIZE(nvml_direction, nvmlPcieUtilCounter_t);
SAME_SIZE(nvml_virtualization, nvmlGpuVirtualizationMode_t);
SAME_SIZE(nvml_event_set, nvmlEventSet_t);
SAME_SIZE(nvml_attributes, nvmlDeviceAttributes_t);
SAME_SIZE(nvml_event, nvmlEventData_t);
SAME_MEMBER(nvml_attributes, gpu_slices, nvmlDeviceAttributes_t, gpuInstanceSliceCount);
SAME_MEMBER(nvml_attributes, compute_slices, nvmlDeviceAttributes_t, computeInstanceSliceCount);
SAME_MEMBER(nvml_attributes, memory_mib, nvmlDeviceAttributes_t, memorySizeMB);
SAME_MEMBER(nvml_event, type, nvmlEventData_t, eventType);
SAME_MEMBER(nvml_event, data, nvmlEventData_t, eventData);
SAME_PLACE(nvml_event, device, nvmlEventData_t, device);
SAME_VALUE(NVML_EVENT_XID, nvmlEventTypeXidCriticalError);
SAME_VALUE(NVML_CORRECTED, NVML_MEMORY_ERROR_TYPE_CORRECTED);
SAME_VALUE(NVML_UNCORRECTED, NVML_MEMORY_ERROR_TYPE_UNCORRECTED);
SAME_VALUE(NVML_SINCE_DRIVER_START, NVML_VOLATILE_ECC);
SAME_VALUE(NVML_SENT, NVML_PCIE_UTIL_TX_BYTES);
SAME_VALUE(NVML_RECEIVED, NVML_PCIE_UTIL_RX_BYTES);
SAME_VALUE(NVML_MIG_ON, NVML_DEVICE_MIG_ENABLE);
SAME_VALUE(NVML_RECOVER_BY_RESET, NVML_GPU_RECOVERY_ACTION_GPU_RESET);
SAME_VALUE(NVML_RECOVER_BY_REBOOT, NVML_GPU_RECOVERY_ACTION_NODE_REBOOT);
SAME_VALUE(NVML_RECOVER_BY_PEER_DRAIN, NVML_GPU_RECOVERY_ACTION_DRAIN_P2P);
SAME_VALUE(NVML_RECOVER_BY_DRAIN, NVML_GPU_RECOVERY_ACTION_DRAIN_AND_RESET);
SAME_VALUE(NVML_NOT_VIRTUAL, NVML_GPU_VIRTUALIZATION_MODE_NONE);
SAME_VALUE(NVML_PASSED_THROUGH, NVML_GPU_VIRTUALIZATION_MODE_PASSTHROUGH);
SAME_VALUE(NVML_VGPU_GUEST, NVML_GPU_VIRTUALIZATION_MODE_VGPU);
SAME_VALUE(NVML_VGPU_HOST, NVML_GPU_VIRTUALIZATION_MODE_HOST_VGPU);
SAME_VALUE(NVML_FIELD_CORRECTED_ERRORS, NVML_FI_DEV_ECC_SBE_VOL_TOTAL);
SAME_VALUE(NVML_FIELD_UNCORRECTED_ERRORS, NVML_FI_DEV_ECC_DBE_VOL_TOTAL);
SAME_VALUE(NVML_FIELD_REMAP_PENDING, NVML_FI_DEV_REMAPPED_PENDING);
SAME_VALUE(NVML_FIELD_REMAP_FAILED, NVML_FI_DEV_REMAPPED_FAILURE);
SAME_VALUE(NVML_FIELD_RECOVERY_ACTION, NVML_FI_DEV_GET_GPU_RECOVERY_ACTION);

SAME_SIZE(nvml_process, nvmlProcessInfo_t);
SAME_MEMBER(nvml_process, pid, nvmlProcessInfo_t, pid);
SAME_MEMBER(nvml_process, memory, nvmlProcessInfo_t, usedGpuMemory);
SAME_MEMBER(nvml_process, gpu_instance, nvmlProcessInfo_t, gpuInstanceId);
SAME_MEMBER(nvml_process, compute_instance, nvmlProcessInfo_t, computeInstanceId);
SAME_SIZE(nvml_process_sample, nvmlProcessUtilizationSample_t);
SAME_MEMBER(nvml_process_sample, pid, nvmlProcessUtilizationSample_t, pid);
SAME_MEMBER(nvml_process_sample, time, nvmlProcessUtilizationSample_t, timeStamp);
SAME_MEMBER(nvml_process_sample, cores, nvmlProcessUtilizationSample_t, smUtil);

/*
 * With each of our types replaced by the one that it was just compared with, the rest must match.
 */
#define nvml_device nvmlDevice_t
#define nvml_clock nvmlClockType_t
#define nvml_sensor nvmlTemperatureSensors_t
#define nvml_pci nvmlPciInfo_t
#define nvml_old_memory nvmlMemory_t
#define nvml_memory nvmlMemory_v2_t
#define nvml_utilization nvmlUtilization_t
#define nvml_temperature nvmlTemperature_t
#define nvml_fan nvmlFanSpeedInfo_t
#define nvml_field nvmlFieldValue_t
#define nvml_error_kind nvmlMemoryErrorType_t
#define nvml_error_period nvmlEccCounterType_t
#define nvml_direction nvmlPcieUtilCounter_t
#define nvml_virtualization nvmlGpuVirtualizationMode_t
#define nvml_event_set nvmlEventSet_t
#define nvml_attributes nvmlDeviceAttributes_t
#define nvml_event nvmlEventData_t
#define nvml_process nvmlProcessInfo_t
#define nvml_process_sample nvmlProcessUtilizationSample_t
#define nvml_switch nvmlEnableState_t
#define nvml_far_end nvmlIntNvLinkDeviceType_t
#define nvml_peer_question nvmlGpuP2PCapsIndex_t
#define nvml_peer_answer nvmlGpuP2PStatus_t

#define X(name, parameters, shape) SAME_FUNCTION(name, nvmlReturn_t parameters);
NVML_FUNCTIONS(X)
SAME_FUNCTION(nvmlErrorString, const char *(nvmlReturn_t));
