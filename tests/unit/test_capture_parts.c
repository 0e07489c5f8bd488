/* SPDX-License-Identifier: MIT */
/* What a capture keeps of a recording, and its limits. */
#include <string.h>

#include "capture/changes.h"
#include "helper.h"
#include "unit.h"
#include "util/clean.h"
#include "util/text.h"

static void put(struct buffer *out, enum entry_type type, const char *key, int64_t result)
{
	entry_put(out,
		  &(struct capture_entry){
			  .type = type, .process = 1, .thread = 1, .key = key, .result = result });
}

/* Takes the recording, and gives its changes as text. */
static struct strbuf changes_of(struct changes *changes, struct buffer *recording)
{
	struct value_reader rest = values_in(recording);
	struct strbuf text = { "" };
	struct capture_entry entry;

	changes_add(changes, &rest);
	assert_false(rest.size || changes->entries.failed);
	for (rest = values_in(&changes->entries); entry_take(&rest, &entry);)
		if (entry.type == ENTRY_READING)
			text = strfmt("%s|", text.text);
		else if (entry.type == ENTRY_FAULT)
			text = strfmt("%s %s hung", text.text, entry.key);
		else
			text = strfmt("%s %s=%d", text.text, entry.key, (int)entry.result);
	buffer_release(&changes->entries);
	buffer_release(recording);
	return text;
}

TEST(only_the_last_of_new_answers_is_kept_and_every_event)
{
	struct changes changes = { 0 };
	struct buffer recording = { 0 };

	put(&recording, ENTRY_RESULT, "b", 1);
	put(&recording, ENTRY_RESULT, "c", 1);
	put(&recording, ENTRY_RESULT, "a", 1);
	put(&recording, ENTRY_RESULT, "b", 2);
	assert_string_equal(changes_of(&changes, &recording).text, " a=1 b=2 c=1");
	put(&recording, ENTRY_READING, "", 0);
	put(&recording, ENTRY_RESULT, "b", 2);
	put(&recording, ENTRY_EVENT, "z", 9);
	put(&recording, ENTRY_EVENT, "z", 8);
	put(&recording, ENTRY_EVENT, "z", 8);
	put(&recording, ENTRY_READING, "", 0);
	put(&recording, ENTRY_RESULT, "a", 1);
	put(&recording, ENTRY_RESULT, "c", 3);
	assert_string_equal(changes_of(&changes, &recording).text, "| z=9 z=8 z=8| c=3");
	changes_release(&changes);
}

TEST(a_late_answer_belongs_to_the_next_reading)
{
	struct changes changes = { 0 };
	struct buffer recording = { 0 };

	put(&recording, ENTRY_READING, "", 0);
	put(&recording, ENTRY_CALL, "a", 0);
	assert_string_equal(changes_of(&changes, &recording).text, "| a hung");
	put(&recording, ENTRY_RESULT, "a", 5);
	put(&recording, ENTRY_READING, "", 0);
	assert_string_equal(changes_of(&changes, &recording).text, "| a=5");
	changes_release(&changes);
}

TEST(half_an_entry_is_left_for_later)
{
	struct changes changes = { 0 };
	struct buffer recording = { 0 };

	put(&recording, ENTRY_RESULT, "a", 1);

	size_t whole = recording.size;

	put(&recording, ENTRY_RESULT, "b", 1);
	recording.size--;

	struct value_reader rest = values_in(&recording);

	changes_add(&changes, &rest);
	assert_int_equal(recording.size - rest.size, whole);
	buffer_release(&recording);
	changes_release(&changes);
}

TEST(keys_that_are_no_longer_asked_do_not_pile_up)
{
	struct changes changes = { 0 };
	struct buffer recording = { 0 };
	size_t most = 0;

	for (int reading = 0; reading < 40; reading++) {
		put(&recording, ENTRY_RESULT, "always", 1);
		for (int process = 0; process < 1000; process++)
			put(&recording, ENTRY_RESULT,
			    strfmt("%400d", reading * 1000 + process).text, 0);

		struct value_reader rest = values_in(&recording);

		changes_add(&changes, &rest);
		assert_int_equal(memmem(changes.entries.data, changes.entries.size, "always", 6) !=
					 NULL,
				 !reading);
		most = changes.known.size > most ? changes.known.size : most;
		buffer_release(&changes.entries);
		buffer_release(&recording);
	}
	assert_in_range(most, 1 << 20, 6 << 20);
	changes_release(&changes);
}

/* Writes the same entries until the capture is full. Returns its readings. */
static int64_t fill(const struct buffer *entries)
{
	struct buffer file = { 0 }, state = { 0 };
	struct parse_error error;
	int64_t readings = 0;

	for (bool is_full = false; !is_full;) {
		struct buffer input = { 0 }, answer = { 0 };

		values_put_number(&input, CAPTURE_GOES_ON);
		values_put_bytes(&input, VALUE_BYTES, state.data, state.size);
		values_put_bytes(&input, VALUE_BYTES, entries->data, entries->size);
		assert_true(handle_write(values_in(&input), false, &answer, &error));

		struct value_reader reply = values_in(&answer);
		struct value text = values_take(&reply), next = values_take(&reply);

		buffer_append(&file, text.bytes, text.size);
		buffer_release(&state);
		buffer_append(&state, next.bytes, next.size);
		readings = values_take(&reply).number;
		is_full = values_take(&reply).number;
		buffer_release(&input);
		buffer_release(&answer);
	}
	assert_true(file.size <= MAX_SAVED_FILE_BYTES);
	assert_non_null(strstr(file.data + file.size - 64, "\"cut_short\":true"));

	char *text = clean_text(file.data, file.size, &error);

	assert_non_null(text);
	free(text);
	buffer_release(&file);
	buffer_release(&state);
	return readings;
}

TEST(a_capture_ends_before_it_is_too_large_to_open)
{
	struct buffer entries = { 0 }, values = { 0 };
	char *megabyte = calloc(1, (1 << 20) + 1);

	values_put_text(&values, memset(megabyte, 'x', 1 << 20));
	put(&entries, ENTRY_READING, "", 0);
	entry_put(&entries, &(struct capture_entry){ .type = ENTRY_RESULT,
						     .key = "large",
						     .values = values_in(&values) });
	assert_int_equal(fill(&entries), 63);
	free(megabyte);
	buffer_release(&values);
	buffer_release(&entries);
}

/* The header and the last line leave room for one reading less. */
TEST(a_capture_ends_before_it_has_too_many_lines_to_open)
{
	struct buffer entries = { 0 };

	for (int i = 0; i < 10000; i++)
		put(&entries, ENTRY_READING, "", 0);
	assert_int_equal(fill(&entries), MAX_TEXT_LINES / 2 - 1);
	buffer_release(&entries);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_the_last_of_new_answers_is_kept_and_every_event),
		cmocka_unit_test(a_late_answer_belongs_to_the_next_reading),
		cmocka_unit_test(half_an_entry_is_left_for_later),
		cmocka_unit_test(keys_that_are_no_longer_asked_do_not_pile_up),
		cmocka_unit_test(a_capture_ends_before_it_is_too_large_to_open),
		cmocka_unit_test(a_capture_ends_before_it_has_too_many_lines_to_open),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
