/* SPDX-License-Identifier: MIT */
#include "properties.h"

#include <string.h>

#include "json.h"
#include "message.h"

static int get_index(const struct accel_device *device)
{
	return (int)accel_device_get_index(device);
}

static const char *get_kind(const struct accel_device *device)
{
	return accel_kind_name(accel_device_get_kind(device));
}

static const char *get_state(const struct accel_device *device)
{
	return accel_state_name(accel_device_get_state(device));
}

static json_t *hex_id(int id)
{
	return id < 0 ? json_null() : json_sprintf("%04x", id);
}

static json_t *get_pci_vendor_id(const struct accel_device *device)
{
	return hex_id(accel_device_get_pci_vendor_id(device));
}

static json_t *get_pci_device_id(const struct accel_device *device)
{
	return hex_id(accel_device_get_pci_device_id(device));
}

static json_t *list_texts(const struct accel_device *device,
			  const char *(*get)(const struct accel_device *, size_t))
{
	json_t *texts = json_array();

	for (size_t i = 0; get(device, i); i++)
		append(texts, json_string(get(device, i)));
	return texts;
}

static json_t *get_nodes(const struct accel_device *device)
{
	return list_texts(device, accel_device_get_node);
}

static json_t *get_control_nodes(const struct accel_device *device)
{
	return list_texts(device, accel_device_get_control_node);
}

static json_t *get_aliases(const struct accel_device *device)
{
	json_t *aliases = json_object();

	for (enum accel_alias alias = 0; accel_alias_name(alias); alias++)
		put(aliases, accel_alias_name(alias),
		    integer_or_null(accel_device_get_alias(device, alias)));
	return aliases;
}

static const char *get_health(const struct accel_device *device)
{
	return accel_health_name(accel_device_get_health(device));
}

static json_t *get_health_reasons(const struct accel_device *device)
{
	return list_texts(device, accel_device_get_health_reason);
}

static json_t *get_events(const struct accel_device *device)
{
	json_t *events = json_array();
	const struct accel_event *event;

	for (size_t i = 0; (event = accel_device_get_event(device, i)); i++)
		append(events, event_to_json(event));
	return events;
}

static json_t *get_peers(const struct accel_device *device)
{
	json_t *peers = accel_device_get_alias(device, ACCEL_ALIAS_CUDA) < 0 ? NULL : json_array();
	const struct accel_device *other;

	for (size_t i = 0;
	     peers && (other = accel_inventory_get_device(accel_device_get_inventory(device), i));
	     i++) {
		if (other == device || accel_device_get_peer_access(device, other) < 0)
			continue;

		json_t *peer = append(peers, json_object());

		put(peer, "index", json_integer((json_int_t)i));
		put(peer, "access", boolean_or_null(accel_device_get_peer_access(device, other)));
		put(peer, "atomics", boolean_or_null(accel_device_get_peer_atomics(device, other)));
		put(peer, "rank", integer_or_null(accel_device_get_peer_rank(device, other)));
	}
	return peers ? peers : json_null();
}

static int count_partitions(const struct accel_device *device)
{
	return (int)accel_device_get_partition_count(device);
}

static const struct property properties[] = {
	{ "index", "#", .number = get_index },
	{ "id", "ID", .text = accel_device_get_id },
	{ "vendor", "VENDOR", .text = accel_device_get_vendor },
	{ "name", "NAME", .text = accel_device_get_name },
	{ "kind", "KIND", .text = get_kind },
	{ "state", "STATE", .text = get_state },
	{ "health", "HEALTH", .text = get_health },
	{ "health_reasons", "REASONS", .json = get_health_reasons },
	{ "events", "EVENTS", .json = get_events },
	{ "accessible", "ACCESS", .flag = accel_device_get_accessible },
	{ "blocked_node", "BLOCKED", .text = accel_device_get_blocked_node },
	{ "board_id", "BOARD", .text = accel_device_get_board_id },
	{ "pci", "PCI", .text = accel_device_get_pci_address },
	{ "pci_vendor_id", "VID", .json = get_pci_vendor_id },
	{ "pci_device_id", "DID", .json = get_pci_device_id },
	{ "uuid", "UUID", .text = accel_device_get_uuid },
	{ "driver", "DRIVER", .text = accel_device_get_driver },
	{ "driver_version", "VERSION", .text = accel_device_get_driver_version },
	{ "firmware_version", "FIRMWARE", .text = accel_device_get_firmware_version },
	{ "architecture", "ARCH", .text = accel_device_get_architecture },
	{ "numa_node", "NUMA", .number = accel_device_get_numa_node },
	{ "cpus", "CPUS", .text = accel_device_get_cpus },
	{ "memory_total_bytes", "MEMORY", .bytes = accel_device_get_memory_total },
	{ "integrated", "INTEGRATED", .flag = accel_device_get_integrated },
	{ "shared_memory_total_bytes", "SHARED", .bytes = accel_device_get_shared_memory_total },
	{ "usable_memory_bytes", "USABLE", .bytes = accel_device_get_usable_memory },
	{ "nodes", "NODES", .json = get_nodes },
	{ "control_nodes", "CONTROL", .json = get_control_nodes },
	{ "aliases", "ALIASES", .json = get_aliases },
	{ "peers", "PEERS", .json = get_peers },
	{ "virtualization", "VIRTUAL", .text = accel_device_get_virtualization },
	{ "partition_mode", "MODE", .text = accel_device_get_partition_mode },
	{ "partitions", "PARTITIONS", .number = count_partitions },
	{ "stable_id", "STABLE ID", .text = accel_device_get_stable_id, .not_in_csv = true },
	{ "model", "MODEL", .text = accel_device_get_model, .not_in_csv = true },
	{ "iommu_group", "IOMMU", .number = accel_device_get_iommu_group, .not_in_csv = true },
};

const struct property *property_at(size_t index)
{
	return index < ARRAY_SIZE(properties) ? &properties[index] : NULL;
}

const struct property *property_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(properties); i++)
		if (!strcmp(properties[i].name, name))
			return &properties[i];
	return NULL;
}

json_t *property_value(const struct property *property, const struct accel_device *device)
{
	if (property->text)
		return check_alloc(string_or_null(property->text(device)));
	if (property->flag)
		return boolean_or_null(property->flag(device));
	if (property->json)
		return check_alloc(property->json(device));
	return check_alloc(integer_or_null(property->bytes ? property->bytes(device)
							   : property->number(device)));
}
