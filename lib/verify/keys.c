/* SPDX-License-Identifier: MIT */
/* Comparing what a device is: the keys of a listing. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "model/pci_address.h"
#include "util/text.h"
#include "verify/verifier.h"

enum key_form {
	KEY_PLAIN,
	KEY_ADDRESS,
	KEY_PCI_ID,
	KEY_SERIAL,
	KEY_BYTES,
};

/* Not those that our own code derives on both sides, such as vendor, nodes and health. */
static const struct key {
	const char *name;
	enum attribute_key attribute;
	enum key_form form;
} keys[] = {
	{ "name", ATTR_NAME, KEY_PLAIN },
	{ "board_id", ATTR_BOARD_ID, KEY_SERIAL },
	{ "pci", ATTR_PCI_ADDRESS, KEY_ADDRESS },
	{ "pci_vendor_id", ATTR_PCI_VENDOR_ID, KEY_PCI_ID },
	{ "pci_device_id", ATTR_PCI_DEVICE_ID, KEY_PCI_ID },
	{ "uuid", ATTR_UUID, KEY_PLAIN },
	{ "driver_version", ATTR_DRIVER_VERSION, KEY_PLAIN },
	{ "firmware_version", ATTR_FIRMWARE_VERSION, KEY_PLAIN },
	{ "architecture", ATTR_ARCHITECTURE, KEY_PLAIN },
	{ "numa_node", ATTR_NUMA_NODE, KEY_PLAIN },
	{ "cpus", ATTR_CPUS, KEY_PLAIN },
	{ "memory_total_bytes", ATTR_MEMORY_TOTAL, KEY_BYTES },
	{ "aliases.nvml", ATTR_ALIAS_NVML, KEY_PLAIN },
	{ "aliases.minor", ATTR_ALIAS_MINOR, KEY_PLAIN },
	{ "aliases.accel", ATTR_ALIAS_ACCEL, KEY_PLAIN },
	{ "aliases.module", ATTR_ALIAS_MODULE, KEY_PLAIN },
	{ "aliases.gpu_instance", ATTR_ALIAS_GPU_INSTANCE, KEY_PLAIN },
	{ "aliases.compute_instance", ATTR_ALIAS_COMPUTE_INSTANCE, KEY_PLAIN },
	{ "virtualization", ATTR_VIRTUALIZATION, KEY_PLAIN },
};

#define FROM_OUR_TABLES "accelctl's own tables give the value on both sides"
#define BOARD_OR_CHIP "the tool may give the board's, and the kernel gives one chip's"
#define ANY_SOURCE SOURCE_NONE

static const struct exception {
	const char *vendor;
	const char *name;
	enum source_id our_source;
	const char *reason;
} exceptions[] = {
	{ "aws", "name", ANY_SOURCE, FROM_OUR_TABLES },
	{ "aws", "model", ANY_SOURCE, FROM_OUR_TABLES },
	{ "aws", "architecture", ANY_SOURCE, FROM_OUR_TABLES },
	{ "tenstorrent", "architecture", ANY_SOURCE, FROM_OUR_TABLES },
	{ "tenstorrent", "memory_total_bytes", ANY_SOURCE, FROM_OUR_TABLES },
	{ "tenstorrent", "power_watts", ANY_SOURCE, BOARD_OR_CHIP },
	{ "tenstorrent", "power_limit_watts", ANY_SOURCE, BOARD_OR_CHIP },
	{ "tenstorrent", "current_amperes", ANY_SOURCE, BOARD_OR_CHIP },
	{ "nvidia", "architecture", SOURCE_BUS, FROM_OUR_TABLES },
	{ "nvidia", "memory_total_bytes", SOURCE_CUDA,
	  "CUDA's figure leaves out what the driver reserves" },
	{ "nvidia", "pcie_max_generation", SOURCE_DRIVERS,
	  "the kernel gives the card's limit, and the tool the link's" },
	{ "nvidia", "pcie_max_width_lanes", SOURCE_DRIVERS,
	  "the kernel gives the card's limit, and the tool the link's" },
};

const char *verify_why_incomparable(const struct accel_device *device, const char *name,
				    enum source_id our_source)
{
	for (size_t i = 0; i < ARRAY_SIZE(exceptions); i++) {
		const struct exception *exception = &exceptions[i];

		if (text_equal(exception->name, name) &&
		    text_equal(exception->vendor, accel_device_get_vendor(device)) &&
		    (exception->our_source == ANY_SOURCE || exception->our_source == our_source))
			return exception->reason;
	}

	/* Only NVML and nvidia-smi are known to share their spelling. */
	if (text_equal(name, "name") && our_source != SOURCE_NVML)
		return "the two sides spell names in their own ways";
	return NULL;
}

bool verify_knows_partitions(const struct accel_device *device)
{
	if (device->partition_count)
		return true;
	if (device->state != ACCEL_STATE_OK || !accel_device_get_accessible(device))
		return false;
	return device->slot[SOURCE_NVML] != NO_SLOT || device_has(device, ATTR_KFD_NODE);
}

/* Who gave the device's value. None did if it was filled in afterwards, as from an id database. */
static enum source_id source_of(const struct accel_context *context,
				const struct accel_device *device, enum attribute_key key)
{
	int partition = device->parent ? (int)device->index : WHOLE_DEVICE;
	enum source_id source = SOURCE_NONE;

	for (enum source_id source_id = 0; source_id < SOURCE_COUNT && device_has(device, key);
	     source_id++) {
		const struct source_device *slot =
			context_source_device(context, device_whole(device), source_id);
		const struct attribute *given =
			slot ? attribute_list_find(source_device_attributes(slot), key, partition)
			     : NULL;

		if (given && given->number == device->number[key] &&
		    text_equal(given->text, device->text[key]))
			source = source_id;
	}
	return source;
}

static struct compared_value value_of(struct accel_verification *result,
				      const struct accel_device *device, const struct key *key)
{
	int64_t number = device->number[key->attribute];

	if (key->form == KEY_ADDRESS)
		return text_value(device->pci_text);
	if (key->form == KEY_PCI_ID)
		return text_value(
			verification_keep_text(result, strfmt("%04x", (unsigned)number).text));
	if (device->text[key->attribute])
		return text_value(device->text[key->attribute]);
	return number_value((double)number);
}

static bool agree(const struct key *key, const struct accel_comparison *comparison)
{
	const char *ours = comparison->ours.text, *theirs = comparison->theirs.text;

	if (!ours || !theirs)
		return fabs(comparison->ours.number - comparison->theirs.number) <=
		       comparison->tolerance;

	/* Tenstorrent's driver and its tool write one hexadecimal number in two ways. */
	if (key->form == KEY_SERIAL)
		return !strcasecmp(ours + strspn(ours, "0"), theirs + strspn(theirs, "0"));
	return text_equal(ours, theirs);
}

static void compare_key(struct verifier *verifier, const struct pair *pair, const struct key *key)
{
	enum source_id our_source = source_of(verifier->ours.context, pair->ours, key->attribute);

	if (key->attribute == pair->joined_by ||
	    source_of(verifier->theirs.context, pair->theirs, key->attribute) == SOURCE_NONE)
		return;

	const char *why = device_has(pair->ours, key->attribute)
				  ? verify_why_incomparable(pair->ours, key->name, our_source)
				  : ONLY_THE_TOOL;

	if (why) {
		verification_skip(verifier->result, pair->ours, key->name, why);
		return;
	}

	struct accel_comparison comparison = {
		.device = pair->ours,
		.field = key->name,
		.ours = value_of(verifier->result, pair->ours, key),
		.theirs = value_of(verifier->result, pair->theirs, key),
		.tolerance = key->form == KEY_BYTES ? MEMORY_ROUNDING : 0,
	};

	comparison.verdict = agree(key, &comparison) ? ACCEL_VERDICT_AGREES : ACCEL_VERDICT_DIFFERS;
	verification_add(verifier->result, comparison);
}

static void compare_texts(struct verifier *verifier, const struct pair *pair, const char *name,
			  const char *ours, const char *theirs)
{
	verification_add(verifier->result,
			 (struct accel_comparison){ .verdict = text_equal(ours, theirs)
								       ? ACCEL_VERDICT_AGREES
								       : ACCEL_VERDICT_DIFFERS,
						    .device = pair->ours,
						    .field = name,
						    .ours = text_value(ours),
						    .theirs = text_value(theirs) });
}

/* It stands in for a name that is spelt otherwise. From a device id it would be our table's twice.
 */
static void compare_model(struct verifier *verifier, const struct pair *pair)
{
	const char *ours = accel_device_get_model(pair->ours);
	const char *theirs = accel_device_get_model(pair->theirs);
	enum source_id our_source = source_of(verifier->ours.context, pair->ours, ATTR_NAME);

	if (ours && theirs && !device_has(pair->theirs, ATTR_PCI_DEVICE_ID) &&
	    verify_why_incomparable(pair->ours, "name", our_source) &&
	    !verify_why_incomparable(pair->ours, "model", our_source))
		compare_texts(verifier, pair, "model", ours, theirs);
}

/* Two sides that say nothing of these do not agree on anything. */
static void compare_condition(struct verifier *verifier, const struct pair *pair)
{
	const char *our_mode = accel_device_get_partition_mode(pair->ours);
	const char *their_mode = accel_device_get_partition_mode(pair->theirs);
	bool we_know = our_mode || verify_knows_partitions(pair->ours);
	bool they_know = their_mode || !verifier->against_file;

	if ((our_mode || their_mode) && we_know && they_know)
		compare_texts(verifier, pair, "partition_mode", our_mode, their_mode);
	if (pair->ours->state >= ACCEL_STATE_UNRESPONSIVE ||
	    pair->theirs->state >= ACCEL_STATE_UNRESPONSIVE)
		compare_texts(verifier, pair, "state", accel_state_name(pair->ours->state),
			      accel_state_name(pair->theirs->state));
}

void verify_keys(struct verifier *verifier, const struct pair *pair)
{
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		compare_key(verifier, pair, &keys[i]);
	if (pair->ours->parent)
		return;
	compare_model(verifier, pair);
	compare_condition(verifier, pair);
}
