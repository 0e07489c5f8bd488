/* SPDX-License-Identifier: MIT */
/* Finding a device's engines, domains, sensors, modules and fans, and what each is good for. */
#include "sources/level_zero/sysman.h"

/* No field has this value, in case a call succeeds and leaves it alone. */
#define UNSET UINT32_MAX

#define ENGINE_FIELDS                                                                              \
	(FIELD(RENDER) | FIELD(COMPUTE) | FIELD(COPY) | FIELD(DECODER) | FIELD(ENCODER) |          \
	 FIELD(CODEC))

static sysman_result classify_engine(struct sysman_task *task, struct component *engine)
{
	static const field_set classes[] = {
		[SYSMAN_RENDER_ENGINE] = FIELD(RENDER),	  [SYSMAN_3D_ENGINE] = FIELD(RENDER),
		[SYSMAN_COMPUTE_ENGINE] = FIELD(COMPUTE), [SYSMAN_COPY_ENGINE] = FIELD(COPY),
		[SYSMAN_DECODE_ENGINE] = FIELD(DECODER),  [SYSMAN_ENCODE_ENGINE] = FIELD(ENCODER),
		[SYSMAN_CODEC_ENGINE] = FIELD(CODEC),
	};
	sysman_engine properties = { .type = SYSMAN_TYPE_ENGINE, .group = UNSET };
	sysman_result result =
		SYSMAN_GET(task, zesEngineGetProperties, engine->handle, &properties);

	engine->fields = properties.group < ARRAY_SIZE(classes) ? classes[properties.group] : 0;
	return result;
}

/* A driver that cannot say which domain is which still counts energy. */
static sysman_result classify_power(struct sysman_task *task, struct component *domain)
{
	sysman_power_domain extension = { .type = SYSMAN_TYPE_POWER_DOMAIN };
	sysman_power properties = { .type = SYSMAN_TYPE_POWER, .next = &extension };

	if (SYSMAN_GET(task, zesPowerGetProperties, domain->handle, &properties))
		extension.domain = UNSET;

	if (extension.domain != SYSMAN_MEMORY_DOMAIN)
		domain->fields = FIELD(POWER) | FIELD(ENERGY);
	domain->is_of_tile = properties.is_of_tile;
	domain->tile = properties.tile;
	if (extension.domain != SYSMAN_CARD_DOMAIN)
		domain->preference =
			extension.domain == SYSMAN_PACKAGE_DOMAIN ? 1 : WORST_PREFERENCE;
	return SYSMAN_OK;
}

static sysman_result classify_sensor(struct sysman_task *task, struct component *sensor)
{
	static const struct {
		field_set fields;
		int preference;
	} places[] = {
		[SYSMAN_GPU_SENSOR] = { .fields = FIELD(TEMPERATURE) },
		[SYSMAN_ANY_SENSOR] = { .fields = FIELD(TEMPERATURE), .preference = 1 },
		[SYSMAN_BOARD_SENSOR] = { .fields = FIELD(TEMPERATURE), .preference = 2 },
		[SYSMAN_MEMORY_SENSOR] = { .fields = FIELD(MEMORY_TEMPERATURE) },
	};
	sysman_sensor properties = { .type = SYSMAN_TYPE_SENSOR, .place = UNSET };
	sysman_result result =
		SYSMAN_GET(task, zesTemperatureGetProperties, sensor->handle, &properties);

	if (properties.place < ARRAY_SIZE(places)) {
		sensor->fields = places[properties.place].fields;
		sensor->preference = places[properties.place].preference;
	}
	return result;
}

static sysman_result classify_module(struct sysman_task *task, struct component *module)
{
	sysman_memory properties = { .type = SYSMAN_TYPE_MEMORY, .location = UNSET };
	sysman_result result =
		SYSMAN_GET(task, zesMemoryGetProperties, module->handle, &properties);

	/* The host's memory is listed too, and is never the device's own. */
	if (properties.location == SYSMAN_ON_DEVICE)
		module->fields = FIELD(MEMORY_USED) | FIELD(MEMORY_TOTAL);
	module->size = properties.physical_size;
	return result;
}

static sysman_result classify_clock(struct sysman_task *task, struct component *clock)
{
	static const field_set domains[] = {
		[SYSMAN_GPU_CLOCK] = FIELD(CLOCK) | FIELD(THROTTLE_REASONS),
		[SYSMAN_MEMORY_CLOCK] = FIELD(MEMORY_CLOCK),
		[SYSMAN_MEDIA_CLOCK] = FIELD(MEDIA_CLOCK),
	};
	sysman_clock properties = { .type = SYSMAN_TYPE_CLOCK, .domain = UNSET };
	sysman_result result =
		SYSMAN_GET(task, zesFrequencyGetProperties, clock->handle, &properties);

	clock->fields = properties.domain < ARRAY_SIZE(domains) ? domains[properties.domain] : 0;
	return result;
}

static sysman_result classify_fan(struct sysman_task *task, struct component *fan)
{
	(void)task;
	fan->fields = FIELD(FAN_RPM) | FIELD(FAN_PERCENT);
	return SYSMAN_OK;
}

static const struct {
	size_t list;
	sysman_result (*classify)(struct sysman_task *task, struct component *component);
	field_set fields;
} families[FAMILY_COUNT] = {
	[FAMILY_ENGINES] = { SYSMAN_INDEX(zesDeviceEnumEngineGroups), classify_engine,
			     ENGINE_FIELDS | FIELD(UTILIZATION) },
	[FAMILY_POWER] = { SYSMAN_INDEX(zesDeviceEnumPowerDomains), classify_power,
			   FIELD(POWER) | FIELD(ENERGY) },
	[FAMILY_TEMPERATURE] = { SYSMAN_INDEX(zesDeviceEnumTemperatureSensors), classify_sensor,
				 FIELD(TEMPERATURE) | FIELD(MEMORY_TEMPERATURE) },
	[FAMILY_MEMORY] = { SYSMAN_INDEX(zesDeviceEnumMemoryModules), classify_module,
			    FIELD(MEMORY_USED) | FIELD(MEMORY_TOTAL) },
	[FAMILY_CLOCKS] = { SYSMAN_INDEX(zesDeviceEnumFrequencyDomains), classify_clock,
			    FIELD(CLOCK) | FIELD(MEMORY_CLOCK) | FIELD(MEDIA_CLOCK) |
				    FIELD(THROTTLE_REASONS) },
	[FAMILY_FANS] = { SYSMAN_INDEX(zesDeviceEnumFans), classify_fan,
			  FIELD(FAN_RPM) | FIELD(FAN_PERCENT) },
};

field_set sysman_family_fields(enum family family)
{
	return families[family].fields;
}

static void find_family(struct sysman_task *task, struct sysman_gpu *gpu, enum family family)
{
	struct components *found = &gpu->families[family];
	sysman_handle handles[MAX_COMPONENTS];
	size_t count;

	found->status = sysman_list(task, families[family].list, gpu->handle, handles, &count);
	found->count = 0;
	found->items = count ? calloc(count, sizeof(*found->items)) : NULL;
	if (count && !found->items) {
		emit_no_memory(task->sink);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		struct component component = { .handle = handles[i] };
		enum accel_status status =
			sysman_evaluate(task, families[family].classify(task, &component));

		if (status != ACCEL_STATUS_FRESH)
			found->status = status;
		else if (component.fields)
			found->items[found->count++] = component;
	}
}

/* Utilisation is the busier of render and compute, or the busiest class where there is neither. */
static void choose_utilization(struct components *engines)
{
	field_set counted = ENGINE_FIELDS;

	for (size_t i = 0; i < engines->count; i++)
		if (engines->items[i].fields & (FIELD(RENDER) | FIELD(COMPUTE)))
			counted = FIELD(RENDER) | FIELD(COMPUTE);
	for (size_t i = 0; i < engines->count; i++)
		if (engines->items[i].fields & counted)
			engines->items[i].fields |= FIELD(UTILIZATION);
}

void sysman_find_components(struct sysman_task *task, struct sysman_gpu *gpu)
{
	sysman_drop_components(gpu);
	for (enum family family = 0; family < FAMILY_COUNT && !task->lost; family++)
		find_family(task, gpu, family);
	choose_utilization(&gpu->families[FAMILY_ENGINES]);
}

void sysman_drop_components(struct sysman_gpu *gpu)
{
	for (enum family family = 0; family < FAMILY_COUNT; family++) {
		free(gpu->families[family].items);
		gpu->families[family] = (struct components){ .status = ACCEL_STATUS_UNSUPPORTED };
	}
}
