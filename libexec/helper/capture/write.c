/* SPDX-License-Identifier: MIT */
/* From the entries of some readings to a capture's next lines. */
#include <math.h>
#include <string.h>

#include "build_config.h"
#include "capture/capture.h"
#include "util/clean.h"
#include "util/text.h"

/* Room for the last line. */
#define END_BYTES 64

/* How far the capture has come. */
struct progress {
	size_t bytes, lines, readings;
};

struct writer {
	struct mask *mask; /* NULL if nothing is masked */
	struct buffer text;
	struct progress progress;
};

static json_t *bytes_to_json(const char *bytes, size_t size)
{
	json_t *text = NULL;
	struct buffer hex = { 0 };

	if (!size)
		text = json_string("");
	else if (!memchr(bytes, '\0', size))
		text = json_stringn(bytes, size);
	if (text)
		return text;
	for (size_t i = 0; i < size; i++)
		buffer_append(&hex,
			      (char[]){ "0123456789abcdef"[(uint8_t)bytes[i] >> 4],
					"0123456789abcdef"[bytes[i] & 15] },
			      2);
	text = json_pack("{ss}", "hex", (char *)check_alloc(hex.failed ? NULL : hex.data));
	buffer_release(&hex);
	return text;
}

static json_t *value_to_json(struct writer *writer, const struct capture_entry *entry,
			     size_t position, struct value value)
{
	struct buffer masked = { 0 };

	if (value.type == VALUE_NUMBER)
		return json_integer(value.number);
	if (value.type == VALUE_REAL)
		return isfinite(value.real) ? json_real(value.real) : json_null();

	/* It stays marked, so that a capture of this capture can mask it. */
	if (!writer->mask && value.type == VALUE_SECRET)
		return json_pack("{so}", "secret", bytes_to_json(value.bytes, value.size));
	if (!writer->mask)
		return bytes_to_json(value.bytes, value.size);
	mask_apply(writer->mask, entry, position, value, &masked);

	json_t *json = masked.failed ? NULL : bytes_to_json(masked.data, masked.size);

	buffer_release(&masked);
	return json;
}

static void exit_on_failure(int failure)
{
	if (failure)
		exit(EXIT_FAILURE);
}

static void add_values(struct writer *writer, json_t *record, const struct capture_entry *entry)
{
	json_t *list = check_alloc(json_array());
	struct value_reader values = entry->values;
	size_t position = 0;

	for (struct value value; (value = values_take(&values)).type;)
		exit_on_failure(json_array_append_new(
			list, value_to_json(writer, entry, position++, value)));
	if (json_array_size(list))
		exit_on_failure(json_object_set(record, "values", list));
	json_decref(list);
}

static void add_line(struct writer *writer, const char *line)
{
	size_t length = strlen(line);

	buffer_append(&writer->text, line, length);
	buffer_append(&writer->text, "\n", 1);
	writer->progress.bytes += length + 1;
	writer->progress.lines++;
}

static void add_record(struct writer *writer, const struct capture_entry *entry)
{
	/* A key that is not UTF-8, such as a file name in another encoding, is skipped. */
	json_t *record = json_pack("{ss}", "ask", entry->key);

	if (!record)
		return;
	if (entry->type == ENTRY_FAULT)
		exit_on_failure(json_object_set_new(
			record, "stall", json_string(stall_format(entry_fault(entry)).text)));
	if (entry->result)
		exit_on_failure(json_object_set_new(record, "result", json_integer(entry->result)));
	if (entry->type != ENTRY_FAULT)
		add_values(writer, record, entry);
	if (entry->type == ENTRY_EVENT)
		exit_on_failure(json_object_set_new(record, "once", json_true()));

	char *line = check_alloc(json_dumps(record, JSON_COMPACT));

	add_line(writer, line);
	free(line);
	json_decref(record);
}

static void add_header(struct writer *writer, struct value_reader entries)
{
	struct capture_entry entry;
	bool simulated = false;

	while (!simulated && entry_take(&entries, &entry))
		simulated = text_equal(entry.key, "simulated");
	add_line(writer,
		 strfmt("{\"" CAPTURE_VERSION_KEY "\":%d,\"writer\":\"accelctl " ACCELCTL_VERSION
			"\",\"masked\":%s,\"simulated\":%s}",
			CAPTURE_VERSION, writer->mask ? "true" : "false",
			simulated ? "true" : "false")
			 .text);
}

/* Takes the listing or one reading. False if the capture would be too large to open with it. */
static bool add_reading(struct writer *writer, struct value_reader *entries)
{
	struct progress before = writer->progress;
	struct value_reader ahead = *entries;
	struct capture_entry entry;

	for (bool is_first = true; entry_take(&ahead, &entry); is_first = false) {
		if (entry.type == ENTRY_READING && !is_first)
			break;
		if (entry.type == ENTRY_READING)
			add_line(writer,
				 strfmt("{\"reading\":%zu}", ++writer->progress.readings).text);
		else if (!text_equal(entry.key, "simulated"))
			add_record(writer, &entry);
		*entries = ahead;
	}
	add_line(writer, "{\"ask\":\"" CAPTURE_COMPLETE_KEY "\"}");
	exit_on_failure(writer->text.failed);
	if (writer->progress.bytes + END_BYTES <= MAX_SAVED_FILE_BYTES &&
	    writer->progress.lines < MAX_TEXT_LINES)
		return true;
	writer->text.size -= writer->progress.bytes - before.bytes;
	writer->progress = before;
	return false;
}

static bool has_entry(struct value_reader entries)
{
	struct capture_entry entry;

	return entry_take(&entries, &entry);
}

static void put_answer(const struct writer *writer, bool is_full, struct buffer *answer)
{
	struct buffer state = { 0 };

	values_put_bytes(&state, VALUE_BYTES, &writer->progress, sizeof(writer->progress));
	if (writer->mask)
		mask_save(writer->mask, &state);
	values_put_bytes(answer, VALUE_BYTES, writer->text.data, writer->text.size);
	values_put_bytes(answer, VALUE_BYTES, state.data, state.size);
	values_put_number(answer, (int64_t)writer->progress.readings);
	values_put_number(answer, is_full);
	answer->failed |= state.failed || writer->text.failed;
	buffer_release(&state);
}

static struct value_reader take_nested(struct value_reader *input)
{
	struct value value = values_take(input);

	return (struct value_reader){ .data = value.bytes, .size = value.size };
}

bool handle_write(struct value_reader input, bool masked, struct buffer *answer,
		  struct parse_error *error)
{
	struct mask mask = { .replacements = check_alloc(json_object()) };
	struct writer writer = { .mask = masked ? &mask : NULL };
	int64_t ending = values_take(&input).number;
	struct value_reader state = take_nested(&input), entries = take_nested(&input);
	bool is_first = !values_take_struct(&state, &writer.progress, sizeof(writer.progress));
	bool is_full = false;

	if (masked) {
		mask_load(&mask, state);
		mask_find_secrets(&mask, entries);
	}
	if (masked && is_first)
		mask_add_own_names(&mask);
	if (is_first)
		add_header(&writer, entries);
	while (!is_full && has_entry(entries))
		is_full = !add_reading(&writer, &entries);

	bool has_listing = writer.progress.lines > 1;

	if (is_full || ending == CAPTURE_CUT_SHORT)
		add_line(&writer, "{\"end\":true,\"cut_short\":true}");
	else if (ending == CAPTURE_COMPLETE)
		add_line(&writer, "{\"end\":true}");
	if (has_listing)
		put_answer(&writer, is_full, answer);
	json_decref(mask.replacements);
	buffer_release(&writer.text);
	return has_listing ||
	       parse_fail(error, 0,
			  "the list of devices is already larger than the limit of %zu MiB",
			  MAX_SAVED_FILE_BYTES >> 20);
}
