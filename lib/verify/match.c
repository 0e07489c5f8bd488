/* SPDX-License-Identifier: MIT */
/* Which of the tool's devices and partitions is which of ours. */
#include "util/text.h"
#include "verify/verifier.h"

#define BY_POSITION ATTR_COUNT

/* The devices of both inventories, or the partitions of two matched devices. */
struct candidates {
	struct accel_device *const *ours, *const *theirs;
	size_t our_count, their_count;
};

static bool is_paired(const struct verifier *verifier, const struct accel_device *device)
{
	for (size_t i = 0; i < verifier->pair_count; i++)
		if (verifier->pairs[i].ours == device || verifier->pairs[i].theirs == device)
			return true;
	return false;
}

static bool both_have(const struct accel_device *a, const struct accel_device *b,
		      enum attribute_key key)
{
	return device_has(a, key) && device_has(b, key);
}

static bool have_same(const struct accel_device *a, const struct accel_device *b,
		      enum attribute_key key)
{
	return both_have(a, b, key) && a->number[key] == b->number[key] &&
	       text_equal(a->text[key], b->text[key]);
}

static bool same_vendor(const struct accel_device *a, const struct accel_device *b)
{
	return text_equal(accel_device_get_vendor(a), accel_device_get_vendor(b));
}

static size_t count_vendor(const struct accel_device *device)
{
	size_t count = 0;

	for (size_t i = 0; i < device->inventory->device_count; i++)
		count += same_vendor(device, device->inventory->devices[i]);
	return count;
}

static bool have_comparable_ids(const struct accel_device *a, const struct accel_device *b)
{
	if (a->parent)
		return both_have(a, b, ATTR_UUID) || both_have(a, b, ATTR_ALIAS_GPU_INSTANCE);
	return both_have(a, b, ATTR_UUID) || both_have(a, b, ATTR_PCI_ADDRESS);
}

static bool is_same(const struct accel_device *a, const struct accel_device *b,
		    enum attribute_key key)
{
	/* nvidia-smi numbers MIG instances without gaps, and NVML does not. */
	if (key == ATTR_ALIAS_GPU_INSTANCE)
		return have_same(a, b, key) && have_same(a, b, ATTR_ALIAS_COMPUTE_INSTANCE);
	if (key != BY_POSITION)
		return have_same(a, b, key);
	if (have_comparable_ids(a, b))
		return false;
	if (a->parent)
		return a->index == b->index;
	return same_vendor(a, b) && count_vendor(a) == 1 && count_vendor(b) == 1;
}

static void pair_by(struct verifier *verifier, const struct candidates *candidates,
		    enum attribute_key key)
{
	for (size_t i = 0; i < candidates->our_count; i++) {
		for (size_t j = 0; j < candidates->their_count; j++) {
			struct pair pair = { .ours = candidates->ours[i],
					     .theirs = candidates->theirs[j],
					     .joined_by = key };

			if (is_same(pair.ours, pair.theirs, key) &&
			    !is_paired(verifier, pair.ours) && !is_paired(verifier, pair.theirs))
				verifier->pairs[verifier->pair_count++] = pair;
		}
	}
}

static void pair_all(struct verifier *verifier, const struct candidates *candidates)
{
	static const enum attribute_key keys[] = { ATTR_PCI_ADDRESS, ATTR_UUID,
						   ATTR_ALIAS_GPU_INSTANCE, BY_POSITION };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		pair_by(verifier, candidates, keys[i]);
}

static bool is_wanted(const struct verifier *verifier, const struct accel_device *device)
{
	if (!verifier->selection)
		return true;
	for (size_t i = 0; i < accel_selection_get_device_count(verifier->selection); i++)
		if (device_whole(accel_selection_get_device(verifier->selection, i)) == device)
			return true;
	return false;
}

/* The place is the nearest thing to it on our side, or NULL. */
static void report_one_sided(struct verifier *verifier, const struct accel_device *device,
			     const struct accel_device *place)
{
	struct accel_comparison comparison = { .verdict = ACCEL_VERDICT_DIFFERS,
					       .device = place,
					       .field = device->parent ? "partition" : "device",
					       .ours = NO_VALUE,
					       .theirs = NO_VALUE };

	if (device->inventory == verifier->result->ours) {
		comparison.ours = text_value(device->id);
		comparison.reason = "only accelctl has it";
	} else {
		comparison.theirs = text_value(device->id);
		comparison.reason = "only the tool has it";
	}
	verification_add(verifier->result, comparison);
}

/* Whether a device of the other side is left over too, and might be this one. */
static bool may_be_among(const struct verifier *verifier, const struct accel_device *device,
			 const struct accel_inventory *others)
{
	for (size_t i = 0; i < others->device_count; i++) {
		const struct accel_device *other = others->devices[i];

		if (same_vendor(device, other) && !have_comparable_ids(device, other) &&
		    !is_paired(verifier, other))
			return true;
	}
	return false;
}

static const char *why_tool_lacks(const struct verifier *verifier,
				  const struct accel_device *device)
{
	const char *no_tool = verify_why_no_tool(verifier, device);

	if (device->state == ACCEL_STATE_UNBOUND)
		return "it has no driver";
	if (device->state == ACCEL_STATE_PASSTHROUGH)
		return "it is reserved for a virtual machine";
	if (no_tool)
		return no_tool;
	if (!accel_device_get_accessible(device))
		return "this process may not use it, so the tool does not show it";
	if (may_be_among(verifier, device, verifier->result->theirs))
		return "the two sides have no PCI address or UUID to match it by";
	return NULL;
}

static void report_unpaired_devices(struct verifier *verifier, const struct candidates *devices)
{
	for (size_t i = 0; i < devices->our_count; i++) {
		const struct accel_device *device = devices->ours[i];

		if (is_paired(verifier, device) || !is_wanted(verifier, device))
			continue;

		const char *why = why_tool_lacks(verifier, device);

		if (why)
			verification_skip(verifier->result, device, "device", why);
		else
			report_one_sided(verifier, device, device);
	}
	for (size_t i = 0; i < devices->their_count && !verifier->selection; i++) {
		const struct accel_device *device = devices->theirs[i];

		if (!is_paired(verifier, device) &&
		    !may_be_among(verifier, device, verifier->result->ours))
			report_one_sided(verifier, device, NULL);
	}
}

static void match_partitions(struct verifier *verifier, const struct accel_device *ours,
			     const struct accel_device *theirs)
{
	struct candidates partitions = { .ours = ours->partitions,
					 .theirs = theirs->partitions,
					 .our_count = ours->partition_count,
					 .their_count = theirs->partition_count };

	if (!ours->partition_count && !theirs->partition_count)
		return;
	if (!verify_knows_partitions(ours)) {
		verification_skip(verifier->result, ours, "partition",
				  "our sources cannot list its partitions");
		return;
	}

	/* A CSV has no row for one. */
	if (verifier->against_file && !theirs->partition_count) {
		verification_skip(verifier->result, ours, "partition",
				  "the file lists no partitions");
		return;
	}
	pair_all(verifier, &partitions);
	for (size_t i = 0; i < partitions.our_count; i++)
		if (!is_paired(verifier, partitions.ours[i]))
			report_one_sided(verifier, partitions.ours[i], partitions.ours[i]);
	for (size_t i = 0; i < partitions.their_count; i++)
		if (!is_paired(verifier, partitions.theirs[i]))
			report_one_sided(verifier, partitions.theirs[i], ours);
}

void verify_match(struct verifier *verifier)
{
	const struct accel_inventory *ours = verifier->result->ours;
	const struct accel_inventory *theirs = verifier->result->theirs;
	struct candidates devices = { .ours = ours->devices,
				      .theirs = theirs->devices,
				      .our_count = ours->device_count,
				      .their_count = theirs->device_count };
	size_t wanted = 0;

	verifier->pairs = calloc(ours->row_count + 1, sizeof(*verifier->pairs));
	if (!verifier->pairs) {
		verifier->result->out_of_memory = true;
		return;
	}
	pair_all(verifier, &devices);
	report_unpaired_devices(verifier, &devices);
	for (size_t i = 0; i < verifier->pair_count; i++)
		if (is_wanted(verifier, verifier->pairs[i].ours))
			verifier->pairs[wanted++] = verifier->pairs[i];
	verifier->pair_count = wanted;
	for (size_t i = 0; i < wanted; i++)
		match_partitions(verifier, verifier->pairs[i].ours, verifier->pairs[i].theirs);
}
