/* SPDX-License-Identifier: MIT */
#include "host/hung_calls.h"

#include <inttypes.h>

#include "host/state_dir.h"
#include "host/write.h"
#include "platform/platform.h"
#include "util/error_numbers.h"

#define HEADING "accelctl-hung-calls 1\n"
#define MAX_FILE_BYTES ((size_t)MAX_HUNG_CALLS * 128)

/* Root's file is for all users. Another user's is only theirs, or it could fail others' jobs. */
struct place {
	struct strbuf top, directory;
	bool is_private;
};

static struct place place_of(bool is_roots)
{
	const char *chosen = state_chosen_path();
	struct place place = { .top = strfmt("%s", chosen ? chosen : system_state_path()),
			       .directory = strfmt("hung"),
			       .is_private = !is_roots && !chosen };

	if (!is_roots)
		place.directory = strfmt("hung-%u", (unsigned)user_id());
	if (place.is_private)
		place.top = user_state_path();
	return place;
}

/* The address is stored plus one, so that every number is unsigned. */
static bool parse_line(const char **text, struct hung_call *call)
{
	uint64_t numbers[6];

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (!text_scan_u64(text, 10, &numbers[i]) ||
		    *(*text)++ != (i + 1 < ARRAY_SIZE(numbers) ? ' ' : '\n'))
			return false;
	if (numbers[0] > INT16_MAX || numbers[1] > INT64_MAX || numbers[2] > INT32_MAX)
		return false;
	*call = (struct hung_call){ .source = (int)numbers[0],
				    .address = (int64_t)numbers[1] - 1,
				    .pid = (int)numbers[2],
				    .start = numbers[3],
				    .since = numbers[4],
				    .is_at_start = numbers[5] };
	return true;
}

static void print_line(struct buffer *text, const struct hung_call *call)
{
	buffer_printf(text, "%d %" PRId64 " %d %" PRIu64 " %" PRIu64 " %d\n", call->source,
		      call->address + 1, call->pid, call->start, call->since, call->is_at_start);
}

static void load(const struct place *place, const char *machine, struct buffer *calls)
{
	struct buffer text = { 0 };
	struct hung_call call;
	int result = published_file_read(place->top.text, place->directory.text, machine,
					 MAX_FILE_BYTES, &text);
	const char *rest = result || !text.size ? NULL : text_after(text.data, HEADING);

	calls->failed |= result == -ERR_NOMEM;
	while (rest && parse_line(&rest, &call))
		if (process_get_life(call.pid).start == call.start)
			buffer_append(calls, &call, sizeof(call));
	buffer_release(&text);
}

void hung_calls_load(struct host *host, struct buffer *calls)
{
	struct place roots = place_of(true), own = place_of(false);
	char machine[MACHINE_NAME_SIZE];

	if (host_machine_name(host, machine))
		return;
	load(&roots, machine, calls);
	if (user_id())
		load(&own, machine, calls);
}

/* Of two processes that write at once, one may lose its note. That costs one more worker. */
int hung_calls_store(struct host *host, const struct hung_call *calls, size_t count)
{
	struct place place = place_of(!user_id());
	struct buffer all = { 0 }, text = { 0 };
	char machine[MACHINE_NAME_SIZE];
	int result = host_machine_name(host, machine);

	if (result)
		return result;
	buffer_append(&all, calls, count * sizeof(*calls));
	load(&place, machine, &all);
	buffer_printf(&text, HEADING);
	for (size_t i = 0; i < all.size / sizeof(*calls) && i < MAX_HUNG_CALLS; i++)
		print_line(&text, (const struct hung_call *)(const void *)all.data + i);

	file_handle directory =
		published_directory_open(place.top.text, place.is_private, place.directory.text);

	if (all.failed || text.failed)
		result = -ERR_NOMEM;
	else if (directory < 0)
		result = directory;
	else
		result = published_file_replace(directory, machine, text.data, text.size);
	file_close(directory);
	buffer_release(&all);
	buffer_release(&text);
	return result;
}
