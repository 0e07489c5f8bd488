/* SPDX-License-Identifier: MIT */
#include "job/queue.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "platform/platform.h"

#define FIRST_LINE "accelctl-ticket 1\n"
#define LAST_LINE "end\n"
#define MAX_TICKET_BYTES ((size_t)1 << 20)

/*
 * A job within a run or a scheduler's job has its own queue. In the outer one it would wait behind
 * jobs that wait for its parent. The numbers have a fixed width, so that the names sort by time.
 */
void queue_init(struct queue *queue, const struct leases *leases)
{
	*queue = (struct queue){ .leases = leases };
	snprintf(queue->prefix, sizeof(queue->prefix), "ticket-%d%s-", leases->depth,
		 leases->in_scheduled_job ? "j" : "");
	snprintf(queue->name, sizeof(queue->name), "%s%020" PRIu64 "-%010ld", queue->prefix,
		 clock_now(), process_id());
}

static void leave(struct queue *queue)
{
	live_file_remove(queue->ticket, queue->name);
	queue->ticket = NULL;
}

void queue_release(struct queue *queue)
{
	leave(queue);
	buffer_release(&queue->text);
}

int queue_join(struct queue *queue, const struct buffer *needs)
{
	file_handle directory = queue->leases->dir.fd;
	struct buffer text = { 0 };
	int result = 0;

	buffer_printf(&text, FIRST_LINE "%s" LAST_LINE, needs->size ? needs->data : "");
	if (text.failed || needs->failed) {
		buffer_release(&text);
		return -ERR_NOMEM;
	}
	if (queue->ticket && !live_file_check(queue->ticket, directory, queue->name))
		leave(queue);

	bool is_written = queue->ticket && text_equal(text.data, queue->text.data);

	if (!queue->ticket)
		result = live_file_create(directory, queue->name, &queue->ticket);
	if (!result && !is_written)
		result = live_file_write(queue->ticket, &text);
	if (result)
		leave(queue);
	buffer_release(&queue->text);
	queue->text = text;
	return result;
}

/* A ticket that is being written, or is of a later release, counts as empty. */
static void append_needs(const struct buffer *ticket, struct buffer *needs)
{
	const char *lines = ticket->size ? text_after(ticket->data, FIRST_LINE) : NULL;
	const char *end = lines ? strstr(lines, "\n" LAST_LINE) : NULL;

	if (end)
		buffer_append(needs, lines, (size_t)(end + 1 - lines));
}

bool queue_read_ahead(struct queue *queue, struct buffer *needs)
{
	file_handle directory = queue->leases->dir.fd;
	struct buffer ticket = { 0 };
	struct name_list names;
	int result = dir_list_names(directory, "/", queue->prefix, &names);

	for (size_t i = 0; result != -ERR_NOMEM && i < names.count; i++) {
		/* One that has not joined reads all, and so also removes those of an earlier boot.
		 */
		bool is_ahead = strcmp(names.names[i], queue->name) < 0;

		if (!is_ahead && queue->ticket)
			continue;
		ticket.size = 0;
		result = live_file_read(directory, names.names[i], MAX_TICKET_BYTES, &ticket);
		if (!result && is_ahead)
			append_needs(&ticket, needs);
	}
	queue->is_last = !names.count || strcmp(names.names[names.count - 1], queue->name) <= 0;
	name_list_free(&names);
	buffer_release(&ticket);
	return result != -ERR_NOMEM && !needs->failed;
}
