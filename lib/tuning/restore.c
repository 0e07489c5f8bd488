/* SPDX-License-Identifier: MIT */
/* Every step of a restore can be repeated, so a kill at any of them is safe. */
#include "tuning/restore.h"

#include "model/selection.h"
#include "platform/platform.h"
#include "tuning/device_settings.h"
#include "tuning/tuning.h"
#include "util/text.h"

/* A worker ends within a second of its caller. */
#define ORPHAN_WRITE_TIMEOUT (2 * SECOND)

struct restore_state {
	struct accel_context *context;
	struct journal_store *store;
	const struct restore_filter *filter;
	struct accel_error *error; /* the first */
	int devices;
	uint64_t deadline; /* until when it waits for others' workers */
};

static struct accel_error **first_error(struct restore_state *state)
{
	return state->error ? NULL : &state->error;
}

static bool is_selected(const struct accel_selection *selection, int64_t address)
{
	for (size_t i = 0; selection && i < selection->count; i++)
		if (device_whole(selection->devices[i])->number[ATTR_PCI_ADDRESS] == address)
			return true;
	return !selection;
}

/* We hold the store's lock, so whoever left a change pending has died or given up. */
static bool is_half_changed(const struct journal *journal, int64_t address)
{
	for (size_t i = 0; i < journal->count; i++)
		if (journal->entries[i].address == address && journal->entries[i].is_pending)
			return true;
	return false;
}

/* Lists the devices that are to be restored, each once. False if memory ran out. */
static bool choose(struct restore_state *state, const struct journal *journal,
		   struct journal *chosen)
{
	const struct restore_filter *filter = state->filter;
	bool is_run = text_after(journal->owner, "run-"), all;

	if (filter->only_owner && !text_equal(filter->only_owner, journal->owner))
		return true;
	if (filter->only_owner)
		all = true;
	else if (is_run)
		all = journal_store_owner_is_dead(state->store, journal->owner);
	else if (text_equal(journal->owner, MANUAL_OWNER))
		all = filter->manual;
	else
		all = filter->jobs;
	for (size_t i = journal->count; i--;) {
		const struct journal_entry *entry = &journal->entries[i];

		if ((all || (!is_run && is_half_changed(journal, entry->address))) &&
		    is_selected(filter->selection, entry->address) &&
		    !journal_has_device(chosen, entry->address) && !journal_add(chosen, entry))
			return false;
	}
	return true;
}

/* A write that an orphaned worker has begun must not land after ours. */
static void mark_pending(struct restore_state *state, struct journal *journal, int64_t address)
{
	long our_writer = tuning_writer_of(state->context, address);

	for (size_t i = 0; i < journal->count; i++) {
		struct journal_entry *entry = &journal->entries[i];

		if (entry->address != address)
			continue;
		if (entry->is_pending && entry->writer && entry->writer != our_writer)
			process_await_end((long)entry->writer, state->deadline);
		entry->is_pending = true;
		entry->writer = our_writer;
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
static void restore_device(struct restore_state *state, struct journal *journal, int64_t address)
{
	struct accel_context *context = state->context;
	bool complete = true;

	for (size_t i = journal->count; i--;) {
		const struct journal_entry *entry = &journal->entries[i];

		if (entry->address != address || has_another_driver(context, entry))
			continue;

		/* An earlier step may have crashed the worker. */
		if (state->error)
			tuning_wake(context, address);
		complete &= tuning_undo(context, entry, first_error(state)) == SET_DONE;
	}
	for (size_t i = journal->count; complete && i--;)
		if (journal->entries[i].address == address)
			journal_remove(journal, i);
	state->devices += complete;
}

static void restore_journal(struct restore_state *state, struct journal *journal)
{
	struct journal chosen = { 0 };
	bool stored =
		choose(state, journal, &chosen) && (!chosen.count || tuning_list(state->context));

	for (size_t i = 0; stored && i < chosen.count; i++)
		stored = tuning_wake(state->context, chosen.entries[i].address);
	if (!stored)
		error_set_no_memory(first_error(state));
	if (stored && chosen.count) {
		state->deadline = clock_now() + ORPHAN_WRITE_TIMEOUT;
		for (size_t i = 0; i < chosen.count; i++)
			mark_pending(state, journal, chosen.entries[i].address);

		/* A full disk is no reason to leave the clocks as they are. */
		journal_store_save(state->store, journal, NULL);
		for (size_t i = 0; i < chosen.count; i++)
			restore_device(state, journal, chosen.entries[i].address);
		journal_store_save(state->store, journal, first_error(state));
	}
	journal_release(&chosen);
}

int restore_journals(struct journal_store *store, struct accel_context *context,
		     const struct restore_filter *filter, struct accel_error **error)
{
	struct restore_state state = { .context = context, .store = store, .filter = filter };

	for (size_t i = 0; i < store->count; i++)
		restore_journal(&state, &store->journals[i]);
	journal_store_check(store, filter->only_owner, first_error(&state));
	return state.error ? error_pass_on(error, state.error) : state.devices;
}

static int undo(struct accel_context *context, const struct restore_filter *filter,
		struct accel_error **error)
{
	struct journal_store store;

	if (machine_require_changeable(context, error) || context_enter(context, error))
		return -1;

	int result = journal_store_open(&store, context_host(context), error);

	if (!result && journal_store_may_hold(&store, filter->only_owner)) {
		result = journal_store_lock(&store, error);
		if (!result)
			result = restore_journals(&store, context, filter, error);
	}
	journal_store_close(&store);
	context_leave(context);
	return result;
}

/* What cannot be changed has nothing to restore. */
static int undo_if_any(struct accel_context *context, const char *owner, struct accel_error **error)
{
	if (!machine_is_changeable(context))
		return 0;
	return undo(context, &(struct restore_filter){ .only_owner = owner }, error) < 0 ? -1 : 0;
}

int tuning_restore_owner(struct accel_context *context, const char *owner,
			 struct accel_error **error)
{
	return undo_if_any(context, owner, error);
}

int tuning_restore_abandoned(struct accel_context *context, struct accel_error **error)
{
	return undo_if_any(context, NULL, error);
}

int accel_tuning_restore(struct accel_context *context, const struct accel_selection *selection,
			 struct accel_error **error)
{
	return undo(context, &(struct restore_filter){ .selection = selection, .manual = true },
		    error);
}

int accel_tuning_restore_forced(struct accel_context *context,
				const struct accel_selection *selection, struct accel_error **error)
{
	return undo(
		context,
		&(struct restore_filter){ .selection = selection, .manual = true, .jobs = true },
		error);
}
