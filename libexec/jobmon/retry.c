/* SPDX-License-Identifier: MIT */
#include "retry.h"

#include <string.h>

#include "job/jobmon.h"
#include "job/lease.h"
#include "model/pci_address.h"
#include "platform/standalone.h"
#include "tuning/journal_copy.h"
#include "tuning/owner_locks.h"
#include "tuning/tuning.h"

#define FIRST_PAUSE (250 * MILLISECOND)
#define MAX_PAUSE (16 * SECOND)
#define WATCH_PERIOD (50 * MILLISECOND)

struct retry {
	char **arguments;
	const struct change_owner *owner;
	struct accel_context *context;
	file_handle *leases;
	size_t lease_count;
	uint64_t copy_size; /* as the last attempt left it */
};

/* A lease's file is named after its device's address. */
static bool is_needed(const char *file, const struct journal *left)
{
	char address[PCI_ADDRESS_TEXT_SIZE];

	for (size_t i = 0; i < left->count; i++)
		if (strstr(file, pci_address_format(left->entries[i].address, address)))
			return true;
	return false;
}

/* The handles of directories hold ranges for all the devices, and so go last. */
static void release_leases(struct retry *retry, const struct journal *left)
{
	for (size_t i = retry->lease_count; i--;) {
		struct strbuf file = file_get_name(retry->leases[i]);

		if (left->count && (!*file.text || is_needed(file.text, left)))
			continue;
		if (left->count)
			leases_release_ranges(retry->leases, retry->lease_count, file.text);
		file_close(retry->leases[i]);
		retry->leases[i] = retry->leases[--retry->lease_count];
	}
}

static bool has_unresponsive_device(const struct accel_context *context)
{
	const struct accel_inventory *inventory = context_inventory(context);

	for (size_t i = 0; inventory && i < inventory->device_count; i++)
		if (inventory->devices[i]->state == ACCEL_STATE_UNRESPONSIVE)
			return true;
	return false;
}

/* Another device that hangs must not delay the restore. */
static struct accel_context *open_for_changed_devices(const struct retry *retry)
{
	char address[PCI_ADDRESS_TEXT_SIZE];
	struct buffer devices = { 0 };
	struct journal journal;

	journal_copy_read(retry->owner->copy, &journal);
	for (size_t i = 0; i < journal.count; i++)
		buffer_printf(&devices, "%s%s", i ? "," : "",
			      pci_address_format(journal.entries[i].address, address));

	struct accel_context *context = jobmon_open(retry->arguments, &devices);

	journal_release(&journal);
	buffer_release(&devices);
	return context;
}

static enum jobmon_outcome attempt(struct retry *retry)
{
	enum jobmon_outcome outcome = JOBMON_RESTORED;
	struct changes_left left = { 0 };

	if (!retry->context)
		retry->context = open_for_changed_devices(retry);

	/* A directory that stands for a machine can be removed. */
	if (!retry->context)
		return *retry->arguments[JOBMON_MACHINE] ? JOBMON_GAVE_UP : JOBMON_RETRYING;
	if (tuning_restore_changes(retry->context, retry->owner, &left, NULL))
		outcome = left.are_known && !left.journal.count ? JOBMON_GAVE_UP : JOBMON_RETRYING;
	retry->copy_size = left.are_known ? left.copy_size : journal_copy_size(retry->owner->copy);
	if (left.are_known)
		release_leases(retry, &left.journal);
	journal_release(&left.journal);
	return outcome;
}

/*
 * An open library keeps an administrator from resetting the device. But where one hangs, each new
 * worker would be one more that cannot be killed.
 */
static void close_unless_hung(struct retry *retry)
{
	if (retry->context && has_unresponsive_device(retry->context))
		return;
	accel_close(retry->context);
	retry->context = NULL;
}

/* The copy shrinks when another process restores a device, whose lease must then go. */
static void pause_until_changed(file_handle copy, uint64_t size, uint64_t pause)
{
	uint64_t deadline = clock_now() + pause;

	while (clock_now() < deadline && journal_copy_size(copy) == size)
		clock_sleep(WATCH_PERIOD);
}

void restore_until_done(char **arguments, const struct change_owner *owner, file_handle *leases,
			size_t lease_count)
{
	struct retry retry = {
		.arguments = arguments, .owner = owner, .leases = leases, .lease_count = lease_count
	};
	file_handle lock = owner_lock_retries(owner->name);
	bool is_second_monitor = lock == -ERR_AGAIN;
	char outcome = (char)(is_second_monitor ? JOBMON_RETRYING : attempt(&retry));

	parent_send(&outcome, 1);
	for (uint64_t pause = FIRST_PAUSE; !is_second_monitor && outcome == JOBMON_RETRYING;
	     pause = min_u64(2 * pause, MAX_PAUSE)) {
		close_unless_hung(&retry);
		pause_until_changed(owner->copy, retry.copy_size, pause);
		outcome = (char)attempt(&retry);
	}
	release_leases(&retry, &(struct journal){ 0 });
	if (!is_second_monitor && !journal_copy_is_removed(owner->copy))
		journal_copy_remove(owner->name);
	owner_unlock_retries(owner->name, lock);
	accel_close(retry.context);
}
