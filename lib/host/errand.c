/* SPDX-License-Identifier: MIT */
#include "host/errand.h"

#include "host/child.h"
#include "host/program.h"
#include "host/system.h"
#include "model/text.h"
#include "model/wire.h"

#define HELPER_NAME "accelctl-helper"
#define MOST_WORDS 16
#define RECEIVE_SIZE ((size_t)1 << 16)
#define LARGEST_ANSWER (16 * LARGEST_SAVED_FILE)
#define FAREWELL (100 * MILLISECOND)

static int start(const struct errand *errand, struct child *helper, struct accel_error **error)
{
	const char *arguments[MOST_WORDS + 2] = { 0 };
	struct path program;

	if (!program_find_beside(errand->worker, HELPER_NAME, &program) &&
	    !program_find(HELPER_NAME, &program))
		return error_set(error, ACCEL_ERROR_WORKER, "cannot find %s; install it",
				 program.text);
	arguments[0] = program.text;
	for (size_t i = 0; i < MOST_WORDS && errand->arguments[i]; i++)
		arguments[i + 1] = errand->arguments[i];

	int result = child_start(helper, arguments, NO_EXTRA_FDS);

	return result ? error_set(error, ACCEL_ERROR_WORKER, "cannot start %s: %s", program.text,
				  errno_text(-result).text)
		      : 0;
}

/* The input's size goes first, since the helper takes a hang-up as the order to stop. */
static void converse(const struct errand *errand, struct child *helper, struct buffer *storage)
{
	uint64_t size = errand->input.size, now = clock_now(), deadline = now + errand->timeout;
	uint64_t notice_at = errand->notice && errand->log ? now + NOTICE_AFTER : UINT64_MAX;
	size_t sent = 0;

	if (child_send(helper, &size, sizeof(size)) != sizeof(size))
		return;
	for (; now < deadline && storage->size < LARGEST_ANSWER; now = clock_now()) {
		if (now >= notice_at) {
			errand->log(errand->log_data, ACCEL_LOG_NOTICE, errand->notice);
			notice_at = UINT64_MAX;
		}
		children_wait(&(struct child_watch){ helper, sent < size }, 1,
			      min_u64(deadline, notice_at));

		ssize_t moved = sent < size ? child_send(helper, errand->input.data + sent,
							 errand->input.size - sent)
					    : 0;
		char *room = buffer_reserve(storage, RECEIVE_SIZE);

		sent = moved < 0 ? errand->input.size : sent + (size_t)moved;
		moved = room ? child_receive(helper, room, RECEIVE_SIZE) : -1;
		if (moved < 0)
			return;
		storage->size += (size_t)moved;
	}
}

int errand_run(const struct errand *errand, struct buffer *storage, struct entry *answer,
	       struct accel_error **error)
{
	struct child helper = NO_CHILD;
	struct phrase how = { "did not finish in time" };

	if (start(errand, &helper, error))
		return -1;
	converse(errand, &helper, storage);
	child_hang_up(&helper);
	if (child_reap(&helper, clock_now() + FAREWELL)) {
		how = fault_describe(child_fault(&helper));
	} else {
		child_kill(&helper);
		if (!child_reap(&helper, clock_now() + FAREWELL))
			child_abandon(&helper);
	}

	struct values run = values_in(storage);

	if (storage->failed)
		return error_set_no_memory(error);
	if (!entry_take(&run, answer))
		return error_set(error, ACCEL_ERROR_WORKER, HELPER_NAME " %s, and gave no answer",
				 how.text);
	if (!text_equal(answer->key, WIRE_GREETING))
		return error_set(error, ACCEL_ERROR_WORKER,
				 HELPER_NAME
				 " does not belong to this library, which needs " WIRE_GREETING);
	return 0;
}
