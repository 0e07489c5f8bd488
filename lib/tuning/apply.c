/* SPDX-License-Identifier: MIT */
/* The transaction: journal the earlier state, make each change, and undo them all if one fails. */
#include <stdio.h>

#include "tuning/tuning_state.h"
#include "util/text.h"

struct move {
	struct journal_entry entry;
	bool follows; /* an earlier change to the setting by the same owner, which is the next */
	struct journal_entry before;
	bool touched; /* the device may have changed */
};

struct transaction {
	struct accel_context *context;
	const struct accel_tuning *tuning;
	struct shelf shelf;
	struct journal *journal;
	struct move *moves; /* one for each step */
};

static int64_t address_of(const struct tuning_step *step)
{
	return step->device->number[ATTR_PCI_ADDRESS];
}

static const char *advice_for(const char *owner)
{
	if (text_after(owner, "run-"))
		return "they return when that run ends, or with 'accelctl clocks restore' if it has died";
	if (text_after(owner, "job-"))
		return "they return when that job ends, or with 'accelctl clocks restore --force'";
	return "'accelctl clocks restore' undoes that";
}

static int refuse_conflicts(const struct transaction *transaction, struct accel_error **error)
{
	const struct shelf *shelf = &transaction->shelf;

	for (size_t i = 0; i < transaction->tuning->count * shelf->count; i++) {
		const struct tuning_step *step = &transaction->tuning->steps[i / shelf->count];
		const struct journal *other = &shelf->journals[i % shelf->count];

		if (other != transaction->journal && journal_has_device(other, address_of(step)))
			return tuning_fail(
				error, step->device, ACCEL_ERROR_UNMET,
				"its clocks or power limit were already changed by %s; %s",
				text_equal(other->owner, STANDING_OWNER) ? "'accelctl clocks set'"
									 : other->owner,
				advice_for(other->owner));
	}
	return 0;
}

static int add_move(struct transaction *transaction, size_t index, const struct controls *controls,
		    struct accel_error **error)
{
	const struct tuning_step *step = &transaction->tuning->steps[index];
	struct journal_entry *known =
		journal_find(transaction->journal, address_of(step), step->setting);
	struct move *move = &transaction->moves[index];

	if (controls_require(controls, step->setting, error))
		return -1;
	move->entry = (struct journal_entry){
		.address = address_of(step),
		.setting = step->setting,
		.value = step->value,
		.is_pending = true,
		.writer = tuning_writer_of(transaction->context, address_of(step)),
		.earlier = known ? known->earlier : controls->held[step->setting],
	};
	text_copy(move->entry.driver, sizeof(move->entry.driver), tuning_driver_of(step->device));
	if (!known)
		return journal_add(transaction->journal, &move->entry) ? 0
								       : error_set_no_memory(error);
	move->follows = true;
	move->before = *known;
	*known = move->entry;
	return 0;
}

/* The state is read anew: the plan may be older than another owner's change and its undoing. */
static int write_journal(struct transaction *transaction, struct accel_error **error)
{
	const struct accel_tuning *tuning = transaction->tuning;
	struct panel panel;
	int result = panel_read(&panel, transaction->context, tuning->selection, true)
			     ? 0
			     : error_set_no_memory(error);

	for (size_t i = 0, at = 0; !result && i < tuning->count; i++) {
		at += panel.controls[at].device != tuning->steps[i].device;
		result = add_move(transaction, i, &panel.controls[at], error);
	}
	panel_release(&panel);
	return result ? -1 : shelf_save(&transaction->shelf, transaction->journal, error);
}

static int make_changes(struct transaction *transaction, struct accel_error **error)
{
	for (size_t i = 0; i < transaction->tuning->count; i++) {
		struct move *move = &transaction->moves[i];
		enum set_result outcome = tuning_make(transaction->context, &move->entry, error);

		move->touched = outcome != SET_REFUSED;
		if (outcome != SET_DONE)
			return -1;
	}
	return 0;
}

static struct journal_entry *entry_of(struct transaction *transaction, const struct move *move)
{
	return journal_find(transaction->journal, move->entry.address, move->entry.setting);
}

static void mark_all(struct transaction *transaction, bool pending)
{
	for (size_t i = 0; i < transaction->tuning->count; i++) {
		struct journal_entry *entry = entry_of(transaction, &transaction->moves[i]);

		entry->is_pending = pending;
		entry->writer = pending ? transaction->moves[i].entry.writer : 0;
	}
}

static bool take_back(struct accel_context *context, const struct move *move)
{
	if (!move->touched)
		return true;
	tuning_wake(context, move->entry.address);
	return (move->follows && !move->before.is_pending
			? tuning_make(context, &move->before, NULL)
			: tuning_undo(context, &move->entry, NULL)) == SET_DONE;
}

/* What cannot be taken back stays pending, so that whoever comes next tries again. */
static bool roll_back(struct transaction *transaction)
{
	struct journal *journal = transaction->journal;
	bool whole = true;

	mark_all(transaction, true);
	for (size_t i = transaction->tuning->count; i--;) {
		const struct move *move = &transaction->moves[i];
		struct journal_entry *entry = entry_of(transaction, move);

		if (!take_back(transaction->context, move))
			whole = false;
		else if (move->follows)
			*entry = move->before;
		else
			journal_remove(journal, (size_t)(entry - journal->entries));
	}
	shelf_save(&transaction->shelf, journal, NULL);
	return whole;
}

static int fail_after_rollback(const struct accel_error *cause, bool whole,
			       struct accel_error **error)
{
	struct error_device place = { cause->device_index, cause->device_id, NULL };
	struct problem problem = cause->problem;
	char message[2048];

	snprintf(message, sizeof(message), "%s; %s", problem.message,
		 whole ? "nothing stays changed"
		       : "not all could be undone, and 'accelctl clocks restore' will try again");
	problem.message = message;
	return error_set_from(error, &problem, cause->source_id, &place);
}

static int transact(struct transaction *transaction, const char *owner, struct accel_error **error)
{
	struct shelf *shelf = &transaction->shelf;
	struct accel_error *cause = NULL;

	if (shelf_take(shelf, error) || shelf_check(shelf, NULL, error))
		return -1;

	/* What this cannot finish stays in its journal, and is a conflict if it matters. */
	shelf_undo(shelf, transaction->context, &(struct undoing){ 0 }, NULL);
	transaction->journal = shelf_journal_of(shelf, owner);
	transaction->moves = calloc(transaction->tuning->count, sizeof(struct move));
	if (!transaction->journal || !transaction->moves)
		return error_set_no_memory(error);
	if (refuse_conflicts(transaction, error) || write_journal(transaction, error))
		return -1;
	if (!make_changes(transaction, &cause)) {
		mark_all(transaction, false);
		if (!shelf_save(shelf, transaction->journal, &cause))
			return 0;
	}
	fail_after_rollback(cause, roll_back(transaction), error);
	accel_error_free(cause);
	return -1;
}

int tuning_apply_for(struct accel_context *context, const struct accel_tuning *tuning,
		     const char *owner, struct accel_error **error)
{
	struct transaction transaction = { .context = context, .tuning = tuning };
	const struct accel_error *obstacle = tuning->obstacle;

	if (!state_name_is_valid(owner))
		return error_set(error, ACCEL_ERROR_INVALID, "'%.64s' cannot own a change", owner);
	if (obstacle)
		return error_set_from(error, &obstacle->problem, obstacle->source_id,
				      &(struct error_device){ obstacle->device_index,
							      obstacle->device_id, NULL });
	if (!tuning->count)
		return 0;
	if (machine_require_changeable(context, error) || context_enter(context, error))
		return -1;

	int result = shelf_open(&transaction.shelf, context->host, error)
			     ? -1
			     : transact(&transaction, owner, error);

	free(transaction.moves);
	shelf_close(&transaction.shelf);
	context_leave(context);
	return result;
}

int accel_tuning_apply(struct accel_context *context, const struct accel_tuning *tuning,
		       struct accel_error **error)
{
	return tuning_apply_for(context, tuning, STANDING_OWNER, error);
}
