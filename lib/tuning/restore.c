/* SPDX-License-Identifier: MIT */
/* Putting back what journals hold. Every step can be repeated, so a kill at any of them is safe. */
#include <accelctl/job.h>

#include "host/system.h"
#include "model/selection.h"
#include "tuning/tuning_state.h"
#include "util/text.h"

/* A worker ends within a second of its caller. */
#define LAST_WRITE (2 * SECOND)

struct restoration {
	struct accel_context *context;
	struct shelf *shelf;
	const struct undoing *undoing;
	struct accel_error *error; /* the first */
	int devices;
	uint64_t patience; /* until when it waits for others' workers */
};

static struct accel_error **first_error(struct restoration *restoration)
{
	return restoration->error ? NULL : &restoration->error;
}

static bool is_selected(const struct accel_selection *selection, int64_t address)
{
	for (size_t i = 0; selection && i < selection->count; i++)
		if (device_whole(selection->devices[i])->number[ATTR_PCI_ADDRESS] == address)
			return true;
	return !selection;
}

/* Nobody else has the shelf, so whoever left a change pending has died or given up. */
static bool is_half_changed(const struct journal *journal, int64_t address)
{
	for (size_t i = 0; i < journal->count; i++)
		if (journal->entries[i].address == address && journal->entries[i].is_pending)
			return true;
	return false;
}

/* Lists the devices that are to be restored, each once. False if memory ran out. */
static bool choose(struct restoration *restoration, const struct journal *journal,
		   struct journal *chosen)
{
	const struct undoing *undoing = restoration->undoing;
	bool is_run = text_after(journal->owner, "run-"), all;

	if (undoing->only_owner && !text_equal(undoing->only_owner, journal->owner))
		return true;
	if (undoing->only_owner)
		all = true;
	else if (is_run)
		all = shelf_owner_is_dead(restoration->shelf, journal->owner);
	else
		all = text_equal(journal->owner, STANDING_OWNER) ? undoing->standing
								 : undoing->jobs;
	for (size_t i = journal->count; i--;) {
		const struct journal_entry *entry = &journal->entries[i];

		if ((all || (!is_run && is_half_changed(journal, entry->address))) &&
		    is_selected(undoing->selection, entry->address) &&
		    !journal_has_device(chosen, entry->address) && !journal_add(chosen, entry))
			return false;
	}
	return true;
}

/* A write that an orphaned worker has begun must not land after ours. */
static void mark_pending(struct restoration *restoration, struct journal *journal, int64_t address)
{
	long ours = tuning_writer_of(restoration->context, address);

	for (size_t i = 0; i < journal->count; i++) {
		struct journal_entry *entry = &journal->entries[i];

		if (entry->address != address)
			continue;
		if (entry->is_pending && entry->writer && entry->writer != ours)
			process_await_end((long)entry->writer, restoration->patience);
		entry->is_pending = true;
		entry->writer = ours;
	}
}

/* Its settings went with the driver that had them. */
static bool has_another_driver(const struct accel_context *context,
			       const struct journal_entry *entry)
{
	const struct accel_device *device = tuning_find(context, entry->address);

	return device && device->text[ATTR_DRIVER] &&
	       !text_equal(tuning_driver_of(device), entry->driver);
}

/* Last first, and all are kept if one fails: one's earlier state can be another's change. */
static void restore_device(struct restoration *restoration, struct journal *journal,
			   int64_t address)
{
	struct accel_context *context = restoration->context;
	bool whole = true;

	for (size_t i = journal->count; i--;) {
		const struct journal_entry *entry = &journal->entries[i];

		if (entry->address != address || has_another_driver(context, entry))
			continue;

		/* An earlier step may have crashed the worker. */
		if (restoration->error)
			tuning_wake(context, address);
		whole &= tuning_undo(context, entry, first_error(restoration)) == SET_DONE;
	}
	for (size_t i = journal->count; whole && i--;)
		if (journal->entries[i].address == address)
			journal_remove(journal, i);
	restoration->devices += whole;
}

static void restore_journal(struct restoration *restoration, struct journal *journal)
{
	struct journal chosen = { 0 };
	bool stored = choose(restoration, journal, &chosen) &&
		      (!chosen.count || tuning_list(restoration->context));

	for (size_t i = 0; stored && i < chosen.count; i++)
		stored = tuning_wake(restoration->context, chosen.entries[i].address);
	if (!stored)
		error_set_no_memory(first_error(restoration));
	if (stored && chosen.count) {
		restoration->patience = clock_now() + LAST_WRITE;
		for (size_t i = 0; i < chosen.count; i++)
			mark_pending(restoration, journal, chosen.entries[i].address);

		/* A full disk is no reason to leave the clocks as they are. */
		shelf_save(restoration->shelf, journal, NULL);
		for (size_t i = 0; i < chosen.count; i++)
			restore_device(restoration, journal, chosen.entries[i].address);
		shelf_save(restoration->shelf, journal, first_error(restoration));
	}
	journal_release(&chosen);
}

int shelf_undo(struct shelf *shelf, struct accel_context *context, const struct undoing *undoing,
	       struct accel_error **error)
{
	struct restoration restoration = { .context = context, .shelf = shelf, .undoing = undoing };

	for (size_t i = 0; i < shelf->count; i++)
		restore_journal(&restoration, &shelf->journals[i]);
	shelf_check(shelf, undoing->only_owner, first_error(&restoration));
	return restoration.error ? error_pass_on(error, restoration.error) : restoration.devices;
}

static int undo(struct accel_context *context, const struct undoing *undoing,
		struct accel_error **error)
{
	struct shelf shelf;

	if (machine_require_changeable(context, error) || context_enter(context, error))
		return -1;

	int result = shelf_open(&shelf, context->host, error);

	if (!result && shelf_may_hold(&shelf, undoing->only_owner))
		result = shelf_take(&shelf, error) ? -1
						   : shelf_undo(&shelf, context, undoing, error);
	shelf_close(&shelf);
	context_leave(context);
	return result;
}

/* What cannot be changed has nothing to restore. */
static int undo_if_any(struct accel_context *context, const char *owner, struct accel_error **error)
{
	if (!machine_is_changeable(context))
		return 0;
	return undo(context, &(struct undoing){ .only_owner = owner }, error) < 0 ? -1 : 0;
}

int tuning_restore_owner(struct accel_context *context, const char *owner,
			 struct accel_error **error)
{
	return undo_if_any(context, owner, error);
}

int accel_job_recover(struct accel_context *context, struct accel_error **error)
{
	return undo_if_any(context, NULL, error);
}

int accel_tuning_restore(struct accel_context *context, const struct accel_selection *selection,
			 struct accel_error **error)
{
	return undo(context, &(struct undoing){ .selection = selection, .standing = true }, error);
}

int accel_tuning_restore_forced(struct accel_context *context,
				const struct accel_selection *selection, struct accel_error **error)
{
	return undo(context,
		    &(struct undoing){ .selection = selection, .standing = true, .jobs = true },
		    error);
}
