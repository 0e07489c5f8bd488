/* SPDX-License-Identifier: MIT */
/* What an NVML device is doing, in as few calls as the driver allows. */
#include <limits.h>

#include "sources/nvidia.h"
#include "sources/nvml/nvml.h"

static nvml_result read_memory(struct nvml_task *task, nvml_device handle, double *unused)
{
	(void)unused;
	return task->gpu->integrated ? NVML_NOT_SUPPORTED : nvml_sample_memory(task, handle);
}

static nvml_result read_utilization(struct nvml_task *task, nvml_device handle, double *unused)
{
	nvml_utilization rates = { UINT_MAX, UINT_MAX };
	nvml_result result = NVML_CALL(task, nvmlDeviceGetUtilizationRates, handle, &rates);

	(void)unused;
	if (result == NVML_OK && rates.gpu > 100)
		nvml_report_bad_data(task);
	if (result == NVML_OK) {
		emit_value(task->sink, ACCEL_FIELD_UTILIZATION, rates.gpu);
		emit_value(task->sink, ACCEL_FIELD_MEMORY_BUSY, rates.memory);
	}
	return result;
}

static nvml_result read_temperature(struct nvml_task *task, nvml_device handle, double *value)
{
	nvml_temperature temperature = { NVML_REVISION(nvml_temperature, 1), NVML_DIE_SENSOR,
					 INT_MAX };
	unsigned celsius = UINT_MAX;
	nvml_result result = NVML_NOT_SUPPORTED;

	if (!(task->gpu->fallbacks & OLD_TEMPERATURE))
		result = NVML_CALL(task, nvmlDeviceGetTemperatureV, handle, &temperature);
	*value = temperature.celsius;
	if (nvml_falls_back(task, OLD_TEMPERATURE, result)) {
		result = NVML_CALL(task, nvmlDeviceGetTemperature, handle, NVML_DIE_SENSOR,
				   &celsius);
		*value = celsius;
	}
	return result;
}

static nvml_result read_throttle(struct nvml_task *task, nvml_device handle, double *value)
{
	unsigned long long theirs = 0;
	nvml_result result = NVML_NOT_SUPPORTED;

	if (!(task->gpu->fallbacks & OLD_THROTTLE))
		result = NVML_CALL(task, nvmlDeviceGetCurrentClocksEventReasons, handle, &theirs);
	if (nvml_falls_back(task, OLD_THROTTLE, result))
		result =
			NVML_CALL(task, nvmlDeviceGetCurrentClocksThrottleReasons, handle, &theirs);

	/* Newer drivers add reasons, but not that many. */
	*value = theirs >> 32 ? -1.0 : nvidia_throttle_reasons(theirs);
	return result;
}

static nvml_result read_fan_rpm(struct nvml_task *task, nvml_device handle, double *value)
{
	nvml_fan fan = { NVML_REVISION(nvml_fan, 1), 0, UINT_MAX };
	nvml_result result = NVML_CALL(task, nvmlDeviceGetFanSpeedRPM, handle, &fan);

	*value = fan.rpm;
	return result;
}

static nvml_result read_rows(struct nvml_task *task, nvml_device handle, double *unused)
{
	unsigned rows[] = { UINT_MAX, UINT_MAX, UINT_MAX, UINT_MAX };
	nvml_result result = NVML_CALL(task, nvmlDeviceGetRemappedRows, handle, &rows[0], &rows[1],
				       &rows[2], &rows[3]);

	(void)unused;
	if (result != NVML_OK)
		return result;
	emit_value(task->sink, ACCEL_FIELD_ROWS_REMAPPED_CORRECTED, rows[0]);
	emit_value(task->sink, ACCEL_FIELD_ROWS_REMAPPED_UNCORRECTED, rows[1]);
	emit_value(task->sink, ACCEL_FIELD_ROW_REMAP_PENDING, rows[2]);
	emit_value(task->sink, ACCEL_FIELD_ROW_REMAP_FAILED, rows[3]);
	return NVML_OK;
}

/* The number starts as one that no field allows, in case a call succeeds and leaves it alone. */
#define READER(reader, type, function, ...)                                                        \
	static nvml_result reader(struct nvml_task *task, nvml_device handle, double *value)       \
	{                                                                                          \
		type number[2] = { (type)-1, 0 };                                                  \
		nvml_result result = NVML_CALL(task, function, handle, __VA_ARGS__);               \
                                                                                                   \
		*value = (double)number[0];                                                        \
		return result;                                                                     \
	}

READER(read_power, unsigned, nvmlDeviceGetPowerUsage, number)
READER(read_power_limit, unsigned, nvmlDeviceGetEnforcedPowerLimit, number)
READER(read_energy, unsigned long long, nvmlDeviceGetTotalEnergyConsumption, number)
READER(read_clock, unsigned, nvmlDeviceGetClockInfo, NVML_CORE_CLOCK, number)
READER(read_memory_clock, unsigned, nvmlDeviceGetClockInfo, NVML_MEMORY_CLOCK, number)
READER(read_fan_percent, unsigned, nvmlDeviceGetFanSpeed, number)
READER(read_encoder, unsigned, nvmlDeviceGetEncoderUtilization, number, number + 1)
READER(read_decoder, unsigned, nvmlDeviceGetDecoderUtilization, number, number + 1)
READER(read_pcie_generation, unsigned, nvmlDeviceGetCurrPcieLinkGeneration, number)
READER(read_pcie_width, unsigned, nvmlDeviceGetCurrPcieLinkWidth, number)
READER(read_max_generation, unsigned, nvmlDeviceGetMaxPcieLinkGeneration, number)
READER(read_max_width, unsigned, nvmlDeviceGetMaxPcieLinkWidth, number)
READER(read_replays, unsigned, nvmlDeviceGetPcieReplayCounter, number)
READER(read_sent, unsigned, nvmlDeviceGetPcieThroughput, NVML_SENT, number)
READER(read_received, unsigned, nvmlDeviceGetPcieThroughput, NVML_RECEIVED, number)
READER(read_corrected, unsigned long long, nvmlDeviceGetTotalEccErrors, NVML_CORRECTED,
       NVML_SINCE_DRIVER_START, number)
READER(read_uncorrected, unsigned long long, nvmlDeviceGetTotalEccErrors, NVML_UNCORRECTED,
       NVML_SINCE_DRIVER_START, number)

static const struct reader {
	struct field_list fields;

	/* Stores one field's value, or with a scale of 0 emits several itself. May be NULL. */
	nvml_result (*read)(struct nvml_task *task, nvml_device handle, double *value);
	double scale;

	/* For a single field, its id in nvmlDeviceGetFieldValues(), which answers many; or 0. */
	unsigned batch_id;
} readers[] = {
	{ .fields = FIELD_LIST(ACCEL_FIELD_UTILIZATION, ACCEL_FIELD_MEMORY_BUSY),
	  .read = read_utilization },
	{ .fields = FIELD_LIST(ACCEL_FIELD_MEMORY_USED, ACCEL_FIELD_MEMORY_TOTAL,
			       ACCEL_FIELD_MEMORY_RESERVED),
	  .read = read_memory },
	{ .fields = FIELD_LIST(ACCEL_FIELD_TEMPERATURE), .read = read_temperature, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_MEMORY_TEMPERATURE),
	  .scale = 1,
	  .batch_id = NVML_FIELD_MEMORY_TEMPERATURE },
	{ .fields = FIELD_LIST(ACCEL_FIELD_POWER),
	  .read = read_power,
	  .scale = 1e-3,
	  .batch_id = NVML_FIELD_AVERAGE_POWER },
	{ .fields = FIELD_LIST(ACCEL_FIELD_POWER_LIMIT),
	  .read = read_power_limit,
	  .scale = 1e-3,
	  .batch_id = NVML_FIELD_POWER_LIMIT },
	{ .fields = FIELD_LIST(ACCEL_FIELD_ENERGY),
	  .read = read_energy,
	  .scale = 1e-3,
	  .batch_id = NVML_FIELD_ENERGY },
	{ .fields = FIELD_LIST(ACCEL_FIELD_CLOCK), .read = read_clock, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_MEMORY_CLOCK), .read = read_memory_clock, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_FAN_PERCENT), .read = read_fan_percent, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_FAN_RPM), .read = read_fan_rpm, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_THROTTLE_REASONS), .read = read_throttle, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_ENCODER), .read = read_encoder, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_DECODER), .read = read_decoder, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_PCIE_GENERATION),
	  .read = read_pcie_generation,
	  .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_PCIE_WIDTH), .read = read_pcie_width, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_PCIE_MAX_GENERATION),
	  .read = read_max_generation,
	  .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_PCIE_MAX_WIDTH), .read = read_max_width, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_PCIE_REPLAYS), .read = read_replays, .scale = 1 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_PCIE_SENT), .read = read_sent, .scale = 1024 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_PCIE_RECEIVED), .read = read_received, .scale = 1024 },
	{ .fields = FIELD_LIST(ACCEL_FIELD_CORRECTED_ERRORS),
	  .read = read_corrected,
	  .scale = 1,
	  .batch_id = NVML_FIELD_CORRECTED_ERRORS },
	{ .fields = FIELD_LIST(ACCEL_FIELD_UNCORRECTED_ERRORS),
	  .read = read_uncorrected,
	  .scale = 1,
	  .batch_id = NVML_FIELD_UNCORRECTED_ERRORS },
	{ .fields = FIELD_LIST(ACCEL_FIELD_ROW_REMAP_PENDING),
	  .scale = 1,
	  .batch_id = NVML_FIELD_REMAP_PENDING },
	{ .fields = FIELD_LIST(ACCEL_FIELD_ROW_REMAP_FAILED),
	  .scale = 1,
	  .batch_id = NVML_FIELD_REMAP_FAILED },
	{ .fields = FIELD_LIST(ACCEL_FIELD_ROWS_REMAPPED_CORRECTED,
			       ACCEL_FIELD_ROWS_REMAPPED_UNCORRECTED, ACCEL_FIELD_ROW_REMAP_PENDING,
			       ACCEL_FIELD_ROW_REMAP_FAILED),
	  .read = read_rows },
	{ .fields = FIELD_LIST(ACCEL_FIELD_RECOVERY_ACTION),
	  .scale = 1,
	  .batch_id = NVML_FIELD_RECOVERY_ACTION },
};

static void emit_reading(struct nvml_task *task, const struct reader *reader, double value)
{
	enum accel_field field = reader->fields.fields[0];

	if (!field_is_plausible(field, value * reader->scale))
		nvml_report_bad_data(task);
	emit_value(task->sink, field, value * reader->scale);
}

double nvml_field_value(const nvml_field *field)
{
	switch (field->type) {
	case NVML_TYPE_DOUBLE:
		return field->value.as_double;
	case NVML_TYPE_UNSIGNED:
		return field->value.as_unsigned;
	case NVML_TYPE_UNSIGNED_LONG:
		return (double)field->value.as_unsigned_long;
	case NVML_TYPE_UNSIGNED_LONG_LONG:
		return (double)field->value.as_unsigned_long_long;
	case NVML_TYPE_LONG_LONG:
		return (double)field->value.as_long_long;
	case NVML_TYPE_INT:
		return field->value.as_int;
	default:
		return -1e9;
	}
}

/* Returns the fields that it has dealt with. Their own calls decide on the others. */
static struct field_set read_batch(struct nvml_task *task, struct field_set due)
{
	const struct reader *asked[ARRAY_SIZE(readers)];
	nvml_field fields[ARRAY_SIZE(readers)];
	struct field_set done = { 0 };
	int count = 0;

	due = field_set_difference(due, task->gpu->not_in_batch);
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		if (readers[i].batch_id && field_set_has(due, readers[i].fields.fields[0])) {
			fields[count] = (nvml_field){ .id = readers[i].batch_id,
						      .result = NVML_NOT_SUPPORTED };
			asked[count++] = &readers[i];
		}
	}

	nvml_result whole =
		count ? NVML_CALL(task, nvmlDeviceGetFieldValues, task->gpu->handle, count, fields)
		      : NVML_OK;

	/* Other failures may be of one field, which its own call will show. */
	if (whole == NVML_GPU_IS_LOST)
		nvml_evaluate(task, whole);
	for (int i = 0; i < count; i++) {
		nvml_result result = whole ? whole : fields[i].result;
		double value = nvml_field_value(&fields[i]);
		enum accel_field field = asked[i]->fields.fields[0];

		/* A card with no sensor on its memory reports it at 0 degrees. */
		if (!result && field == ACCEL_FIELD_MEMORY_TEMPERATURE && value == 0)
			result = NVML_NOT_SUPPORTED;
		if (result == NVML_OK)
			emit_reading(task, asked[i], value);
		else if (nvml_is_unsupported(result))
			field_set_add(&task->gpu->not_in_batch, field);
		else if (!asked[i]->read)
			emit_status(task->sink, FIELDS(field),
				    nvml_is_denied(result) ? ACCEL_STATUS_DENIED
							   : ACCEL_STATUS_UNAVAILABLE);
		if (result == NVML_OK)
			field_set_add(&done, field);
	}
	return done;
}

static void read_one(struct nvml_task *task, const struct reader *reader)
{
	struct field_set fields = field_set_from_list(&reader->fields);
	double value = 0;
	enum accel_status status =
		nvml_evaluate(task, reader->read(task, task->gpu->handle, &value));

	if (status == ACCEL_STATUS_UNSUPPORTED)
		task->gpu->unsupported = field_set_union(task->gpu->unsupported, fields);
	else if (status != ACCEL_STATUS_FRESH)
		emit_status(task->sink, fields, status);
	else if (reader->scale != 0)
		emit_reading(task, reader, value);
}

void nvml_read_fields(struct nvml_task *task, struct field_set wanted)
{
	struct field_set due = field_set_difference(wanted, read_batch(task, wanted));

	due = field_set_difference(due, task->gpu->unsupported);
	for (size_t i = 0; i < ARRAY_SIZE(readers) && !task->lost; i++)
		if (readers[i].read &&
		    field_set_overlaps(field_set_from_list(&readers[i].fields), due))
			read_one(task, &readers[i]);
}
