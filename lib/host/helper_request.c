/* SPDX-License-Identifier: MIT */
#include "host/helper_request.h"

#include "host/child.h"
#include "host/program.h"
#include "model/wire.h"
#include "util/countdown.h"
#include "util/text.h"

#define HELPER_NAME "accelctl-helper"
#define MAX_HELPER_ARGUMENTS 16
#define RECEIVE_SIZE ((size_t)1 << 16)
#define MAX_REPLY_BYTES (16 * MAX_SAVED_FILE_BYTES)
#define EXIT_TIMEOUT (100 * MILLISECOND)

static int start(const struct helper_request *request, struct child *helper,
		 struct accel_error **error)
{
	const char *arguments[MAX_HELPER_ARGUMENTS + 2] = { 0 };
	struct path program;

	if (!program_find_beside(request->worker, HELPER_NAME, &program) &&
	    !program_find(HELPER_NAME, &program))
		return error_set(error, ACCEL_ERROR_WORKER, "cannot find %s; install it",
				 program.text);
	arguments[0] = program.text;
	for (size_t i = 0; i < MAX_HELPER_ARGUMENTS && request->arguments[i]; i++)
		arguments[i + 1] = request->arguments[i];

	int result = child_spawn(helper, &(struct child_options){ .arguments = arguments });

	if (result)
		return error_set(error, ACCEL_ERROR_WORKER, "cannot start %s: %s", program.text,
				 errno_text(-result).text);
	return 0;
}

/* The input's size goes first, since the helper stops when the channel is closed. */
static void exchange(const struct helper_request *request, struct child *helper,
		     struct buffer *storage)
{
	uint64_t size = request->input.size, now = clock_now();
	struct countdown countdown = countdown_start(request->timeout, now);
	uint64_t notice_at = request->notice && request->log ? now + NOTICE_AFTER : UINT64_MAX;
	size_t sent = 0;

	if (child_send(helper, &size, sizeof(size)) != sizeof(size))
		return;
	for (; !countdown_is_over(&countdown, now) && storage->size < MAX_REPLY_BYTES;
	     now = clock_now()) {
		if (request->log && now >= notice_at) {
			request->log(request->log_data, ACCEL_LOG_NOTICE, request->notice);
			notice_at = UINT64_MAX;
		}
		children_wait(&(struct child_watch){ .child = helper, .sending = sent < size }, 1,
			      min_u64(countdown_wake_at(&countdown), notice_at));

		if (sent < size) {
			ptrdiff_t count = child_send(helper, request->input.data + sent,
						     request->input.size - sent);

			sent = count < 0 ? request->input.size : sent + (size_t)count;
		}

		char *room = buffer_reserve(storage, RECEIVE_SIZE);
		ptrdiff_t received = room ? child_receive(helper, room, RECEIVE_SIZE) : -1;

		if (received < 0)
			return;
		storage->size += (size_t)received;
	}
}

int helper_run(const struct helper_request *request, struct buffer *storage,
	       struct capture_entry *reply, struct accel_error **error)
{
	struct child helper = NO_CHILD;
	struct strbuf ending = { .text = "did not finish in time" };

	if (start(request, &helper, error))
		return -1;
	exchange(request, &helper, storage);
	child_close(&helper);
	if (child_reap(&helper, clock_now() + EXIT_TIMEOUT)) {
		ending = fault_describe(child_fault(&helper));
	} else {
		child_kill(&helper);
		if (!child_reap(&helper, clock_now() + EXIT_TIMEOUT))
			child_reap_async(&helper);
	}

	struct value_reader reader = values_in(storage);

	if (storage->failed)
		return error_set_no_memory(error);
	if (!entry_take(&reader, reply))
		return error_set(error, ACCEL_ERROR_WORKER, HELPER_NAME " %s, and gave no answer",
				 ending.text);
	if (!text_equal(reply->key, PROTOCOL_VERSION))
		return error_set(error, ACCEL_ERROR_WORKER,
				 HELPER_NAME
				 " does not belong to this library, which needs " PROTOCOL_VERSION);
	return 0;
}
