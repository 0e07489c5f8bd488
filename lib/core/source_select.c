/* SPDX-License-Identifier: MIT */
#include "core/source_select.h"

#include "host/record.h"

static bool is_asked_for(const struct accel_context *context, const struct source *source)
{
	return context->config->named[source->source_id] ||
	       (source->source_id == SOURCE_CUDA && context->config->needs_cuda);
}

enum source_need need_of(const struct accel_context *context, enum source_id source_id)
{
	const struct source *source = context->sessions[source_id].source;
	bool asleep = false, awake = false, unbound = false;

	for (size_t i = 0; i < context->bus_count; i++) {
		if (!source->covers(&context->bus[i]))
			continue;
		asleep |= context->bus[i].state == ACCEL_STATE_ASLEEP;
		awake |= context->bus[i].state == ACCEL_STATE_OK;
		unbound |= context->bus[i].state == ACCEL_STATE_UNBOUND;
	}
	if (!source->is_library)
		return awake || asleep ? NEED_PRESENT : NEED_NONE;

	/* Loading a library wakes its vendor's devices. */
	if (asleep && !awake)
		return NEED_NONE;
	if (context->config->named[source_id])
		return NEED_PRESENT;
	if (!awake && !unbound)
		return source->probe ? source->probe(context->host) : NEED_NONE;
	return (source->is_optional || source->only_fills_gaps) && !is_asked_for(context, source)
		       ? NEED_POSSIBLE
		       : NEED_PRESENT;
}

const char *need_explain_none(const struct accel_context *context, enum source_id source_id)
{
	const struct source *source = context->sessions[source_id].source;
	const char *why = "the machine has no device for it";

	if (source_id == SOURCE_TOOLS)
		return "no device lacks a name or a memory size that a tool could give";
	for (size_t i = 0; i < context->bus_count; i++) {
		if (!source->covers(&context->bus[i]))
			continue;
		if (context->bus[i].state != ACCEL_STATE_ASLEEP)
			return "NVML does its part";
		why = "its devices sleep, and it would wake them";
	}
	return why;
}

static bool nvml_has_identified(const struct session *nvml, const struct bus_device *device)
{
	for (size_t i = 0; i < nvml->device_count; i++) {
		const struct attribute_list *known = &nvml->devices[i]->description;

		if (attribute_list_number(known, ATTR_PCI_ADDRESS) == device->address)
			return attribute_list_text(known, ATTR_UUID) &&
			       attribute_list_text(known, ATTR_NAME) &&
			       attribute_list_number(known, ATTR_ALIAS_MINOR) >= 0;
	}
	return false;
}

bool can_defer(const struct accel_context *context, enum source_id source_id, bool after_primary)
{
	const struct session *nvml = &context->sessions[SOURCE_NVML];
	const struct source *source = context->sessions[source_id].source;

	/* A capture is to answer for any choice of sources. */
	if (host_is_recording(context->host) || !nvml->source ||
	    context->sessions[source_id].need != NEED_NONE)
		return false;

	/*
	 * A driver that fails or hangs for NVML would for CUDA too, so only a missing NVML counts.
	 */
	if (source->only_fills_gaps)
		return !is_asked_for(context, source) &&
		       (!after_primary || (nvml->need != NEED_NONE &&
					   session_failure(nvml) != ACCEL_ERROR_NO_LIBRARY));
	if (!source->is_redundant)
		return false;
	for (const struct bus_device *device = context->bus;
	     device && device < context->bus + context->bus_count; device++)
		if (source->covers(device) &&
		    !(source->is_redundant(device) &&
		      (!after_primary || nvml_has_identified(nvml, device))))
			return false;
	return true;
}

bool need_worker(const struct accel_context *context, enum source_id source_id)
{
	const struct source *source = context->sessions[source_id].source;

	for (size_t i = 0; source->needs_worker && i < context->bus_count; i++)
		if (source->covers(&context->bus[i]) && source->needs_worker(&context->bus[i]))
			return context->config->isolation != ACCEL_ISOLATE_NONE &&
			       !host_is_replaying(context->host);
	return false;
}

uint64_t device_set_hash(const struct accel_context *context, enum source_id source_id)
{
	const struct source *source = context->sessions[source_id].source;
	uint64_t device_set = 0;

	/*
	 * A device that is lost stays in it: a library started anew might hang on it, or renumber
	 * the rest.
	 */
	for (size_t i = 0; source->is_library && i < context->bus_count; i++) {
		struct bus_device device = context->bus[i];

		device.state = ACCEL_STATE_OK;
		if (*device.driver && source->covers(&device))
			device_set = device_set * 1000003 + i + 1;
	}

	/* CUDA's ordinals shift when MIG instances come and go. */
	return source->sample ? device_set
			      : device_set + (context->sessions[SOURCE_NVML].generation << 32);
}

bool need_tool(const struct accel_context *context, const struct accel_device *device)
{
	const struct session *nvml = &context->sessions[SOURCE_NVML];

	if (device->state != ACCEL_STATE_OK || !accel_device_get_accessible(device) ||
	    device->slot[SOURCE_BUS] == NO_SLOT)
		return false;
	for (enum source_id source_id = SOURCE_DRIVERS + 1; source_id < SOURCE_COUNT; source_id++)
		if (device->slot[source_id] != NO_SLOT)
			return false;

	/* nvidia-smi would only fail or hang as the library has. */
	if (device->missing_source == SOURCE_NVML &&
	    session_failure(nvml) != ACCEL_ERROR_NO_LIBRARY)
		return false;
	return device->slot[SOURCE_TOOLS] != NO_SLOT || device->name_is_generated ||
	       accel_device_get_usable_memory(device) < 0;
}
