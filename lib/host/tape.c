/* SPDX-License-Identifier: MIT */
#include "host/tape.h"

#include <string.h>

#include "host/system.h"

/* So that no sum of clocks from a capture can overflow. */
#define CLOCK_MASK ((UINT64_C(1) << 60) - 1)

struct mark {
	struct entry entry;
	size_t reading;
	bool taken;
};

struct tape {
	struct buffer entries;
	struct mark *marks; /* by key, and then in the order of the capture */
	size_t count;
	size_t reading, last_reading; /* reading 0 is the listing */
	uint64_t interval;	      /* the mean, between readings */
	uint64_t shift;		      /* how far the clocks are ahead of the recorded ones */
	bool simulated;
};

static int compare_marks(const void *left, const void *right)
{
	const struct mark *a = left, *b = right;
	int order = strcmp(a->entry.key, b->entry.key);

	return order ? order : a->entry.key < b->entry.key ? -1 : 1;
}

/* The first mark past those of this key up to this reading. */
static size_t bound(const struct tape *tape, const char *key, size_t reading)
{
	size_t low = 0, high = tape->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		int order = strcmp(tape->marks[middle].entry.key, key);

		if (order < 0 || (!order && tape->marks[middle].reading <= reading))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct mark *mark_at(const struct tape *tape, size_t index, const char *key)
{
	return index < tape->count && !strcmp(tape->marks[index].entry.key, key)
		       ? &tape->marks[index]
		       : NULL;
}

static const struct mark *find_at(const struct tape *tape, const char *key, size_t reading)
{
	size_t index = bound(tape, key, reading);
	const struct mark *mark = mark_at(tape, index - 1, key);

	return mark ? mark : mark_at(tape, index, key);
}

static struct value first_value(const struct mark *mark)
{
	struct values values = mark ? mark->entry.values : (struct values){ 0 };

	return values_take(&values);
}

static uint64_t clock_at(const struct tape *tape, size_t reading)
{
	return (uint64_t)first_value(find_at(tape, "clock", reading)).number & CLOCK_MASK;
}

static bool index_entries(struct tape *tape)
{
	struct values run = values_in(&tape->entries);
	struct entry entry;

	while (entry_take(&run, &entry)) {
		struct mark *marks = array_make_room(tape->marks, tape->count, sizeof(*marks));

		if (!marks)
			return false;
		tape->marks = marks;
		tape->last_reading += entry.type == ENTRY_READING;
		marks[tape->count++] = (struct mark){ entry, tape->last_reading, false };
	}
	if (tape->count)
		qsort(tape->marks, tape->count, sizeof(*tape->marks), compare_marks);
	return true;
}

struct tape *tape_new(struct values entries)
{
	struct tape *tape = calloc(1, sizeof(*tape));

	if (tape)
		buffer_append(&tape->entries, entries.data, entries.size);
	if (!tape || tape->entries.failed || !index_entries(tape)) {
		tape_free(tape);
		return NULL;
	}

	uint64_t first = clock_at(tape, 1), last = clock_at(tape, tape->last_reading);

	tape->interval = tape->last_reading > 1 && last > first
				 ? (last - first) / (tape->last_reading - 1)
				 : SECOND;
	tape->simulated = tape_find(tape, "simulated");
	return tape;
}

void tape_free(struct tape *tape)
{
	if (!tape)
		return;
	buffer_release(&tape->entries);
	free(tape->marks);
	free(tape);
}

bool tape_is_simulated(const struct tape *tape)
{
	return tape->simulated;
}

bool tape_advance(struct tape *tape)
{
	if (tape->reading < tape->last_reading) {
		tape->reading++;
		return true;
	}
	if (!tape->simulated || !tape->last_reading) {
		tape->shift += tape->interval;
		return !tape->count;
	}
	tape->shift += tape->interval * tape->last_reading;
	tape->reading = 1;
	for (size_t i = 0; i < tape->count; i++)
		tape->marks[i].taken = false;
	return true;
}

const struct entry *tape_find(const struct tape *tape, const char *key)
{
	const struct mark *mark = find_at(tape, key, tape->reading);

	return mark ? &mark->entry : NULL;
}

const struct entry *tape_take_event(struct tape *tape, const char *key)
{
	struct mark *oldest = NULL, *mark;

	/* During the listing, the device that it concerns may not have been found yet. */
	for (size_t i = tape->reading ? bound(tape, key, tape->reading) : 0;
	     (mark = mark_at(tape, i - 1, key)) && !mark->taken; i--)
		if (mark->entry.type == ENTRY_EVENT)
			oldest = mark;
	if (oldest)
		oldest->taken = true;
	return oldest ? &oldest->entry : NULL;
}

uint64_t tape_clock(const struct tape *tape, const char *key)
{
	const struct mark *mark = key ? find_at(tape, key, tape->reading) : NULL;

	if (mark && mark->reading == tape->reading)
		return ((uint64_t)first_value(mark).number & CLOCK_MASK) + tape->shift;
	return clock_at(tape, tape->reading) + tape->shift;
}

double tape_unix_time(const struct tape *tape)
{
	double time = first_value(find_at(tape, "time", tape->reading)).real;

	if (!tape->count)
		return clock_unix_time();
	return (time > 0 && time < 1e11 ? time : 0) + (double)tape->shift / (double)SECOND;
}
