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

/* Not those that our own code derives on both sides, such as vendor, device files and health. */
static const struct key {
	const char *name;
	enum attribute_key attribute;
	enum key_form form;
} keys[] = {
	{ .name = "name", .attribute = ATTR_NAME, .form = KEY_PLAIN },
	{ .name = "board_id", .attribute = ATTR_BOARD_ID, .form = KEY_SERIAL },
	{ .name = "pci", .attribute = ATTR_PCI_ADDRESS, .form = KEY_ADDRESS },
	{ .name = "pci_vendor_id", .attribute = ATTR_PCI_VENDOR_ID, .form = KEY_PCI_ID },
	{ .name = "pci_device_id", .attribute = ATTR_PCI_DEVICE_ID, .form = KEY_PCI_ID },
	{ .name = "uuid", .attribute = ATTR_UUID, .form = KEY_PLAIN },
	{ .name = "driver_version", .attribute = ATTR_DRIVER_VERSION, .form = KEY_PLAIN },
	{ .name = "firmware_version", .attribute = ATTR_FIRMWARE_VERSION, .form = KEY_PLAIN },
	{ .name = "architecture", .attribute = ATTR_ARCHITECTURE, .form = KEY_PLAIN },
	{ .name = "numa_node", .attribute = ATTR_NUMA_NODE, .form = KEY_PLAIN },
	{ .name = "cpus", .attribute = ATTR_CPUS, .form = KEY_PLAIN },
	{ .name = "memory_total_bytes", .attribute = ATTR_MEMORY_TOTAL, .form = KEY_BYTES },
	{ .name = "aliases.nvml", .attribute = ATTR_ALIAS_NVML, .form = KEY_PLAIN },
	{ .name = "aliases.minor", .attribute = ATTR_ALIAS_MINOR, .form = KEY_PLAIN },
	{ .name = "aliases.accel", .attribute = ATTR_ALIAS_ACCEL, .form = KEY_PLAIN },
	{ .name = "aliases.module", .attribute = ATTR_ALIAS_MODULE, .form = KEY_PLAIN },
	{ .name = "aliases.gpu_instance", .attribute = ATTR_ALIAS_GPU_INSTANCE, .form = KEY_PLAIN },
	{ .name = "aliases.compute_instance",
	  .attribute = ATTR_ALIAS_COMPUTE_INSTANCE,
	  .form = KEY_PLAIN },
	{ .name = "virtualization", .attribute = ATTR_VIRTUALIZATION, .form = KEY_PLAIN },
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
	{ .vendor = "aws", .name = "name", .our_source = ANY_SOURCE, .reason = FROM_OUR_TABLES },
	{ .vendor = "aws", .name = "model", .our_source = ANY_SOURCE, .reason = FROM_OUR_TABLES },
	{ .vendor = "aws",
	  .name = "architecture",
	  .our_source = ANY_SOURCE,
	  .reason = FROM_OUR_TABLES },
	{ .vendor = "tenstorrent",
	  .name = "architecture",
	  .our_source = ANY_SOURCE,
	  .reason = FROM_OUR_TABLES },
	{ .vendor = "tenstorrent",
	  .name = "memory_total_bytes",
	  .our_source = ANY_SOURCE,
	  .reason = FROM_OUR_TABLES },
	{ .vendor = "tenstorrent",
	  .name = "power_watts",
	  .our_source = ANY_SOURCE,
	  .reason = BOARD_OR_CHIP },
	{ .vendor = "tenstorrent",
	  .name = "power_limit_watts",
	  .our_source = ANY_SOURCE,
	  .reason = BOARD_OR_CHIP },
	{ .vendor = "tenstorrent",
	  .name = "current_amperes",
	  .our_source = ANY_SOURCE,
	  .reason = BOARD_OR_CHIP },
	{ .vendor = "nvidia",
	  .name = "architecture",
	  .our_source = SOURCE_BUS,
	  .reason = FROM_OUR_TABLES },
	{ .vendor = "nvidia",
	  .name = "memory_total_bytes",
	  .our_source = SOURCE_CUDA,
	  .reason = "CUDA's figure leaves out what the driver reserves" },
	{ .vendor = "nvidia",
	  .name = "pcie_max_generation",
	  .our_source = SOURCE_DRIVERS,
	  .reason = "the kernel gives the card's limit, and the tool the link's" },
	{ .vendor = "nvidia",
	  .name = "pcie_max_width_lanes",
	  .our_source = SOURCE_DRIVERS,
	  .reason = "the kernel gives the card's limit, and the tool the link's" },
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
		return "the two sides spell names differently";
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

/* The source of the device's value. None if it was filled in afterwards, as from an id database. */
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

	const char *why = ONLY_THE_TOOL;

	if (device_has(pair->ours, key->attribute))
		why = verify_why_incomparable(pair->ours, key->name, our_source);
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
	struct accel_comparison comparison = {
		.verdict = text_equal(ours, theirs) ? ACCEL_VERDICT_AGREES : ACCEL_VERDICT_DIFFERS,
		.device = pair->ours,
		.field = name,
		.ours = text_value(ours),
		.theirs = text_value(theirs),
	};

	verification_add(verifier->result, comparison);
}

/* It replaces a name that is spelt differently. From a device id, both would come from our table.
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
