/* SPDX-License-Identifier: MIT */
/* Recording and replaying a call into a vendor's library, by its signature. */
#include <inttypes.h>
#include <string.h>

#include "host/host_private.h"
#include "host/library.h"

static bool returns_events(const struct library_call *call)
{
	return *call->symbol->signature == '!';
}

static const char *first_word(const struct library_call *call)
{
	return call->symbol->signature + returns_events(call);
}

static const char *next_word(const char *word)
{
	word += strcspn(word, " ");
	return word + (*word == ' ');
}

static void walk_array(const struct library_call *call, struct layout_walk *walk,
		       const char *layout, char *array, size_t length)
{
	if (walk->pass == LAYOUT_KEY && !array)
		buffer_printf(walk->key, " null");
	for (size_t i = 0; walk->pass != LAYOUT_KEY && array && i < length && i < call->capacity;
	     i++)
		array += layout_walk(walk, layout, array);
}

/* With a "/" array, only this element. The size of a buffer is not part of the key. */
static void walk_arguments(const struct library_call *call, struct layout_walk *walk,
			   size_t element, bool failed)
{
	const uintptr_t *argument = call->arguments;
	size_t length = call->capacity;

	for (const char *word = first_word(call); *word; word = next_word(word), argument++) {
		char *pointer = (char *)*argument;

		if (*word == 'n' && walk->pass == LAYOUT_KEY) {
			buffer_printf(walk->key, " %" PRIdPTR, (intptr_t)*argument);
		} else if (*word == 's' && walk->pass == LAYOUT_KEY) {
			buffer_printf(walk->key, " %s", pointer);
		} else if (*word == 'h') {
			layout_walk(walk, "H", &pointer);
		} else if (*word == '#') {
			layout_walk(walk, "u", pointer);
			length = *(const uint32_t *)(void *)pointer;
		} else if (failed) {
			continue;
		} else if (*word == 't' || *word == 'z') {
			layout_walk_bytes(walk, *word, pointer, argument[1]);
		} else if (*word == '{') {
			layout_walk(walk, word + 1, pointer);
		} else if (*word == '*') {
			walk_array(call, walk, word + 2, pointer, length);
		} else if (*word == '/') {
			struct layout_walk measure = { .pass = LAYOUT_KEY,
						       .key = &(struct buffer){ .failed = true } };

			layout_walk(walk, word + 2,
				    pointer + element * layout_walk(&measure, word + 2, pointer));
		}
	}
}

static void find_capacity(struct library_call *call)
{
	const uintptr_t *argument = call->arguments;
	size_t before = 0;

	call->capacity = 0;
	for (const char *word = first_word(call); *word; word = next_word(word), argument++) {
		if (*word == '*' || *word == '/')
			call->capacity = before;
		before = *word == '#' ? *(const uint32_t *)*argument : *argument;
	}
}

static size_t count_keys(const struct library_call *call)
{
	return strchr(call->symbol->signature, '/') ? call->capacity : 1;
}

static struct layout_walk make_key(const struct library_call *call, size_t element,
				   struct buffer *key)
{
	struct layout_walk walk = { .pass = LAYOUT_KEY, .key = key };

	if (call->library->handle)
		walk.handles = &call->library->handles;
	buffer_printf(key, "%s", call->symbol->name);
	walk_arguments(call, &walk, element, false);
	return walk;
}

static bool replay_entry(const struct library_call *call, const char *key,
			 struct capture_entry *replayed)
{
	struct host *host = call->library->host;

	if (returns_events(call))
		return host_replay_event(host, key, replayed) && replayed->key;
	return host_replay(host, key, replayed) && replayed->key;
}

bool library_call_begin(struct library_call *call, struct library *library, size_t index,
			const uintptr_t *arguments)
{
	bool has_result = false;

	*call = (struct library_call){ .library = library,
				       .symbol = &library->spec->symbols[index],
				       .result = library->spec->not_recorded };
	memcpy(call->arguments, arguments, sizeof(call->arguments));
	find_capacity(call);
	for (size_t i = 0; i < count_keys(call); i++) {
		struct buffer key = { 0 };
		struct layout_walk walk = make_key(call, i, &key);
		struct capture_entry replayed;

		if (key.failed && !library->handle)
			library->host->out_of_memory = true;
		if (!key.failed && replay_entry(call, key.data, &replayed)) {
			walk.pass = LAYOUT_REPLAY;
			walk.replayed = replayed.values;
			walk_arguments(call, &walk, i, replayed.result);
			/* If any element succeeded, so did the call. */
			call->result = has_result ? 0 : replayed.result;
			has_result = !call->result;
		}
		buffer_release(&key);
	}
	return !library->handle;
}

int64_t library_call_end(struct library_call *call, int64_t result)
{
	for (size_t i = 0; i < count_keys(call); i++) {
		struct buffer key = { 0 }, values = { 0 };
		struct layout_walk walk = make_key(call, i, &key);

		walk.pass = LAYOUT_RECORD;
		walk.recorded = &values;
		walk_arguments(call, &walk, i, result);
		values.failed |= key.failed;
		host_record(call->library->host,
			    returns_events(call) && !result ? ENTRY_EVENT : ENTRY_RESULT,
			    key.failed ? "" : key.data, result, &values);
		buffer_release(&key);
	}
	return result;
}
