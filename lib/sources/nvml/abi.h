/* SPDX-License-Identifier: MIT */
/*
 * The part of NVML that we use, under names of our own. The reference tests compare every size,
 * offset, constant and signature here with NVIDIA's header.
 */
#pragma once

#include <stddef.h>

typedef int nvml_result;
typedef struct nvml_device_object *nvml_device;
typedef unsigned nvml_clock;
typedef unsigned nvml_sensor;
typedef unsigned nvml_error_kind;
typedef unsigned nvml_error_period;
typedef unsigned nvml_direction;
typedef unsigned nvml_virtualization;
typedef struct nvml_event_set_object *nvml_event_set;

enum {
	NVML_OK = 0,
	NVML_UNINITIALIZED = 1,
	NVML_INVALID_ARGUMENT = 2,
	NVML_NOT_SUPPORTED = 3,
	NVML_NO_PERMISSION = 4,
	NVML_NOT_FOUND = 6,
	NVML_INSUFFICIENT_SIZE = 7,
	NVML_DRIVER_NOT_LOADED = 9,
	NVML_TIMEOUT = 10,
	NVML_FUNCTION_NOT_FOUND = 13,
	NVML_GPU_IS_LOST = 15,
	NVML_LIB_RM_VERSION_MISMATCH = 18,
	NVML_NO_DATA = 21,
	NVML_ARGUMENT_VERSION_MISMATCH = 25,
	NVML_DEPRECATED = 26,
	NVML_NOT_READY = 27,
	NVML_UNKNOWN = 999,
};

/* The largest that any of its strings needs. */
#define NVML_TEXT_SIZE 96

#define NVML_CORE_CLOCK 0
#define NVML_MEMORY_CLOCK 2
#define NVML_DIE_SENSOR 0
#define NVML_CORRECTED 0
#define NVML_UNCORRECTED 1
#define NVML_SINCE_DRIVER_START 0
#define NVML_SENT 0
#define NVML_RECEIVED 1
#define NVML_MIG_ON 1
#define NVML_EVENT_XID 0x8ULL
#define NVML_RECOVER_BY_RESET 1
#define NVML_RECOVER_BY_REBOOT 2

enum {
	NVML_NOT_VIRTUAL,
	NVML_PASSED_THROUGH,
	NVML_VGPU_GUEST,
	NVML_VGPU_HOST
};

#define NVML_REASON_CLOCK_SETTING 0x2ULL
#define NVML_REASON_POWER_CAP 0x4ULL
#define NVML_REASON_HARDWARE 0x8ULL
#define NVML_REASON_SYNC_BOOST 0x10ULL
#define NVML_REASON_THERMAL 0x20ULL
#define NVML_REASON_HARDWARE_THERMAL 0x40ULL
#define NVML_REASON_POWER_BRAKE 0x80ULL
#define NVML_REASON_DISPLAY 0x100ULL
#define NVML_REASON_IDLE 0x1ULL

/* A structure's first member holds its size and its revision. */
#define NVML_REVISION(type, number) ((unsigned)sizeof(type) | (number##U) << 24)

typedef struct {
	char short_bus_id[16];
	unsigned domain;
	unsigned bus;
	unsigned slot;
	unsigned ids; /* the product's in the upper half, the vendor's in the lower */
	unsigned subsystem_ids;
	char bus_id[32];
} nvml_pci;

typedef struct {
	unsigned long long total;
	unsigned long long free;
	unsigned long long used; /* with what the driver reserves */
} nvml_old_memory;

typedef struct {
	unsigned revision;
	unsigned long long total;
	unsigned long long reserved;
	unsigned long long free;
	unsigned long long used;
} nvml_memory;

typedef struct {
	unsigned gpu;
	unsigned memory;
} nvml_utilization;

typedef struct {
	unsigned revision;
	nvml_sensor sensor;
	int celsius;
} nvml_temperature;

typedef struct {
	unsigned revision;
	unsigned fan;
	unsigned rpm;
} nvml_fan;

typedef struct {
	unsigned unused[6];
	unsigned gpu_slices;
	unsigned compute_slices;
	unsigned long long memory_mib;
} nvml_attributes;

typedef struct {
	nvml_device device;
	unsigned long long type;
	unsigned long long data;
	unsigned unused[2];
} nvml_event;

enum {
	NVML_TYPE_DOUBLE = 0,
	NVML_TYPE_UNSIGNED = 1,
	NVML_TYPE_UNSIGNED_LONG = 2,
	NVML_TYPE_UNSIGNED_LONG_LONG = 3,
	NVML_TYPE_LONG_LONG = 4,
	NVML_TYPE_INT = 5,
};

typedef struct {
	unsigned id;
	unsigned scope;
	long long timestamp;
	long long latency;
	unsigned type;
	nvml_result result;
	union {
		double as_double;
		int as_int;
		unsigned as_unsigned;
		unsigned long as_unsigned_long;
		unsigned long long as_unsigned_long_long;
		long long as_long_long;
	} value;
} nvml_field;

#define NVML_FIELD_CORRECTED_ERRORS 3
#define NVML_FIELD_UNCORRECTED_ERRORS 4
#define NVML_FIELD_MEMORY_TEMPERATURE 82
#define NVML_FIELD_ENERGY 83
#define NVML_FIELD_REMAP_PENDING 144
#define NVML_FIELD_REMAP_FAILED 145
#define NVML_FIELD_AVERAGE_POWER 185
#define NVML_FIELD_POWER_LIMIT 190
#define NVML_FIELD_RECOVERY_ACTION 230

/* Each returns nvml_result. */
#define NVML_FUNCTIONS(X)                                                                          \
	X(nvmlInit_v2, (void))                                                                     \
	X(nvmlShutdown, (void))                                                                    \
	X(nvmlSystemGetDriverVersion, (char *, unsigned))                                          \
	X(nvmlSystemGetNVMLVersion, (char *, unsigned))                                            \
	X(nvmlDeviceGetCount_v2, (unsigned *))                                                     \
	X(nvmlDeviceGetHandleByIndex_v2, (unsigned, nvml_device *))                                \
	X(nvmlDeviceGetHandleByPciBusId_v2, (const char *, nvml_device *))                         \
	X(nvmlDeviceGetIndex, (nvml_device, unsigned *))                                           \
	X(nvmlDeviceGetName, (nvml_device, char *, unsigned))                                      \
	X(nvmlDeviceGetUUID, (nvml_device, char *, unsigned))                                      \
	X(nvmlDeviceGetSerial, (nvml_device, char *, unsigned))                                    \
	X(nvmlDeviceGetVbiosVersion, (nvml_device, char *, unsigned))                              \
	X(nvmlDeviceGetPciInfo_v3, (nvml_device, nvml_pci *))                                      \
	X(nvmlDeviceGetMinorNumber, (nvml_device, unsigned *))                                     \
	X(nvmlDeviceGetCudaComputeCapability, (nvml_device, int *, int *))                         \
	X(nvmlDeviceGetCpuAffinity, (nvml_device, unsigned, unsigned long *))                      \
	X(nvmlDeviceGetMemoryInfo, (nvml_device, nvml_old_memory *))                               \
	X(nvmlDeviceGetMemoryInfo_v2, (nvml_device, nvml_memory *))                                \
	X(nvmlDeviceGetUtilizationRates, (nvml_device, nvml_utilization *))                        \
	X(nvmlDeviceGetTemperature, (nvml_device, nvml_sensor, unsigned *))                        \
	X(nvmlDeviceGetTemperatureV, (nvml_device, nvml_temperature *))                            \
	X(nvmlDeviceGetPowerUsage, (nvml_device, unsigned *))                                      \
	X(nvmlDeviceGetEnforcedPowerLimit, (nvml_device, unsigned *))                              \
	X(nvmlDeviceGetTotalEnergyConsumption, (nvml_device, unsigned long long *))                \
	X(nvmlDeviceGetClockInfo, (nvml_device, nvml_clock, unsigned *))                           \
	X(nvmlDeviceGetFanSpeed, (nvml_device, unsigned *))                                        \
	X(nvmlDeviceGetFanSpeedRPM, (nvml_device, nvml_fan *))                                     \
	X(nvmlDeviceGetCurrentClocksEventReasons, (nvml_device, unsigned long long *))             \
	X(nvmlDeviceGetCurrentClocksThrottleReasons, (nvml_device, unsigned long long *))          \
	X(nvmlDeviceGetEncoderUtilization, (nvml_device, unsigned *, unsigned *))                  \
	X(nvmlDeviceGetDecoderUtilization, (nvml_device, unsigned *, unsigned *))                  \
	X(nvmlDeviceGetCurrPcieLinkGeneration, (nvml_device, unsigned *))                          \
	X(nvmlDeviceGetCurrPcieLinkWidth, (nvml_device, unsigned *))                               \
	X(nvmlDeviceGetMaxPcieLinkGeneration, (nvml_device, unsigned *))                           \
	X(nvmlDeviceGetMaxPcieLinkWidth, (nvml_device, unsigned *))                                \
	X(nvmlDeviceGetPcieReplayCounter, (nvml_device, unsigned *))                               \
	X(nvmlDeviceGetPcieThroughput, (nvml_device, nvml_direction, unsigned *))                  \
	X(nvmlDeviceGetTotalEccErrors,                                                             \
	  (nvml_device, nvml_error_kind, nvml_error_period, unsigned long long *))                 \
	X(nvmlDeviceGetRemappedRows,                                                               \
	  (nvml_device, unsigned *, unsigned *, unsigned *, unsigned *))                           \
	X(nvmlDeviceGetVirtualizationMode, (nvml_device, nvml_virtualization *))                   \
	X(nvmlDeviceGetMigMode, (nvml_device, unsigned *, unsigned *))                             \
	X(nvmlDeviceGetMaxMigDeviceCount, (nvml_device, unsigned *))                               \
	X(nvmlDeviceGetMigDeviceHandleByIndex, (nvml_device, unsigned, nvml_device *))             \
	X(nvmlDeviceGetGpuInstanceId, (nvml_device, unsigned *))                                   \
	X(nvmlDeviceGetComputeInstanceId, (nvml_device, unsigned *))                               \
	X(nvmlDeviceGetAttributes_v2, (nvml_device, nvml_attributes *))                            \
	X(nvmlEventSetCreate, (nvml_event_set *))                                                  \
	X(nvmlEventSetFree, (nvml_event_set))                                                      \
	X(nvmlDeviceRegisterEvents, (nvml_device, unsigned long long, nvml_event_set))             \
	X(nvmlEventSetWait_v2, (nvml_event_set, nvml_event *, unsigned))                           \
	X(nvmlDeviceGetFieldValues, (nvml_device, int, nvml_field *))

struct nvml_api {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define X(name, parameters) nvml_result(*name) parameters;
	NVML_FUNCTIONS(X)
#undef X
	const char *(*nvmlErrorString)(nvml_result);
};
