/* SPDX-License-Identifier: MIT */
#include "capture/changes.h"

#include <string.h>

/* Processes come and go, and their keys with them. To forget an answer only repeats its line. */
#define MAX_UNASKED_BYTES ((size_t)4 << 20)

struct ordered_entry {
	struct capture_entry entry;
	size_t order;
};

struct entry_list {
	struct ordered_entry *items;
	size_t count;
	bool failed;
};

struct recorded_reading {
	bool has_started; /* the listing has no start */
	struct entry_list answers;
	struct entry_list pending; /* calls that have not returned yet */
};

static void list_add(struct entry_list *list, struct capture_entry entry)
{
	struct ordered_entry *items = array_make_room(list->items, list->count, sizeof(*items));

	if (!items) {
		list->failed = true;
		return;
	}
	list->items = items;
	items[list->count] = (struct ordered_entry){ .entry = entry, .order = list->count };
	list->count++;
}

static void add_fault(struct recorded_reading *reading, const char *key, struct value_reader fault)
{
	list_add(&reading->answers,
		 (struct capture_entry){ .type = ENTRY_FAULT, .key = key, .values = fault });
}

/* An entry with no key is the end of a thread or a process, which fails all its pending calls. */
static void close_pending(struct recorded_reading *reading, const struct capture_entry *entry)
{
	struct entry_list *pending = &reading->pending;
	bool task_ended = !*entry->key;
	size_t kept = 0;

	for (size_t i = 0; i < pending->count; i++) {
		const struct capture_entry *call = &pending->items[i].entry;

		if (call->process != entry->process ||
		    (entry->thread && call->thread != entry->thread) ||
		    (!task_ended && strcmp(call->key, entry->key) != 0))
			pending->items[kept++] = pending->items[i];
		else if (task_ended)
			add_fault(reading, call->key, entry->values);
	}
	pending->count = kept;
}

static void add_entry(struct recorded_reading *reading, const struct capture_entry *entry)
{
	if (entry->type == ENTRY_CALL) {
		list_add(&reading->pending, *entry);
		return;
	}
	close_pending(reading, entry);
	if (*entry->key)
		list_add(&reading->answers, *entry);
}

/* Events stay in their order. The rest is sorted, since threads record in no fixed one. */
static int compare(const void *left, const void *right)
{
	const struct ordered_entry *a = left, *b = right;
	int order = (b->entry.type == ENTRY_EVENT) - (a->entry.type == ENTRY_EVENT);

	if (!order && a->entry.type != ENTRY_EVENT)
		order = strcmp(a->entry.key, b->entry.key);
	if (order)
		return order;
	return (a->order > b->order) - (a->order < b->order);
}

static bool is_same(const struct capture_entry *a, const struct capture_entry *b)
{
	return a->type == b->type && a->result == b->result && a->values.size == b->values.size &&
	       !memcmp(a->values.data, b->values.data, a->values.size);
}

/* Passes over the known entries before this key, or over all for NULL, and stops at the next. */
static void keep_unasked(struct value_reader *known, const char *key, bool forgets,
			 struct buffer *kept)
{
	struct value_reader ahead = *known;
	struct capture_entry entry;

	while (entry_take(&ahead, &entry) && (!key || strcmp(entry.key, key) < 0)) {
		if (!forgets)
			buffer_append(kept, known->data, known->size - ahead.size);
		*known = ahead;
	}
}

/* Takes the first known entry if it has this one's key. */
static bool has_changed(struct value_reader *known, const struct capture_entry *entry)
{
	struct value_reader ahead = *known;
	struct capture_entry before;

	if (!entry_take(&ahead, &before) || strcmp(before.key, entry->key) != 0)
		return true;
	*known = ahead;
	return !is_same(&before, entry);
}

static void merge(struct changes *changes, const struct entry_list *sorted)
{
	bool forgets = changes->unasked_size > MAX_UNASKED_BYTES;
	struct value_reader known = values_in(&changes->known);
	struct buffer merged = { 0 };
	size_t asked_size = 0;

	for (size_t i = 0; i < sorted->count; i++) {
		const struct capture_entry *entry = &sorted->items[i].entry;

		if (entry->type == ENTRY_EVENT) {
			entry_put(&changes->entries, entry);
			continue;
		}

		/* Of a key that was asked twice, the last answer counts. */
		if (i + 1 < sorted->count && !strcmp(entry->key, sorted->items[i + 1].entry.key))
			continue;
		keep_unasked(&known, entry->key, forgets, &merged);
		if (has_changed(&known, entry))
			entry_put(&changes->entries, entry);

		size_t size_before = merged.size;

		entry_put(&merged, entry);
		asked_size += merged.size - size_before;
	}
	keep_unasked(&known, NULL, forgets, &merged);
	buffer_release(&changes->known);
	changes->known = merged;
	changes->unasked_size = merged.size - asked_size;
	changes->entries.failed |= merged.failed;
}

static void end_reading(struct changes *changes, struct recorded_reading *reading)
{
	static const struct fault timeout = { .kind = FAULT_TIMEOUT };
	struct entry_list *answers = &reading->answers;

	for (size_t i = 0; i < reading->pending.count; i++)
		add_fault(reading, reading->pending.items[i].entry.key, values_of_fault(&timeout));
	if (answers->count)
		qsort(answers->items, answers->count, sizeof(*answers->items), compare);
	merge(changes, answers);
	changes->entries.failed |= answers->failed || reading->pending.failed;
	free(answers->items);
	free(reading->pending.items);
	*reading = (struct recorded_reading){ 0 };
}

/* What comes before a reading's start is a late answer to the last one, and counts for this one. */
void changes_add(struct changes *changes, struct value_reader *recording)
{
	struct recorded_reading reading = { 0 };
	struct capture_entry entry;

	while (entry_take(recording, &entry)) {
		if (entry.type != ENTRY_READING) {
			add_entry(&reading, &entry);
			continue;
		}
		if (reading.has_started)
			end_reading(changes, &reading);
		reading.has_started = true;
		entry_put(&changes->entries, &entry);
	}
	end_reading(changes, &reading);
}

void changes_release(struct changes *changes)
{
	buffer_release(&changes->known);
	buffer_release(&changes->entries);
}
