/* SPDX-License-Identifier: MIT */
/* From a capture's lines to entries. */
#include <string.h>

#include "capture/capture.h"
#include "util/text.h"

/* A prompt or a warning may come before the capture. */
#define MAX_LINES_ABOVE 64

struct reader {
	struct buffer *entries;
	struct parse_error *error;
	size_t line;
	bool ended, cut_short;
	bool has_listing;     /* all of it */
	size_t complete_size; /* of the entries, up to the end of the last whole reading */
};

const char *capture_start(const char *text)
{
	for (int above = 0; above < MAX_LINES_ABOVE && *(text += strspn(text, " \t\n")); above++) {
		size_t length = strcspn(text, "\n");

		if (*text == '{' && memmem(text, length, "\"" CAPTURE_VERSION_KEY "\"",
					   strlen(CAPTURE_VERSION_KEY) + 2))
			return text;
		text += length;
	}
	return NULL;
}

static bool put_hex(struct buffer *values, enum value_type type, const char *hex)
{
	struct buffer bytes = { 0 };
	uint64_t byte;

	for (; hex[0] && hex[1] && text_to_u64((char[]){ hex[0], hex[1], '\0' }, 16, &byte);
	     hex += 2)
		buffer_append(&bytes, &(uint8_t){ (uint8_t)byte }, 1);
	values_put_bytes(values, type, bytes.data, bytes.size);
	values->failed |= bytes.failed;
	buffer_release(&bytes);
	return !*hex;
}

static bool put_value(struct buffer *values, const json_t *value)
{
	const json_t *secret = json_object_get(value, "secret");
	enum value_type type = secret ? VALUE_SECRET : VALUE_BYTES;
	const char *hex;

	if (secret)
		value = secret;
	if (json_is_integer(value))
		values_put_number(values, json_integer_value(value));
	else if (json_is_real(value))
		values_put_real(values, json_real_value(value));
	else if (json_is_null(value))
		values_put_real(values, __builtin_nan(""));
	else if (json_is_string(value))
		values_put_bytes(values, type, json_string_value(value), json_string_length(value));
	else
		return (hex = json_string_value(json_object_get(value, "hex"))) &&
		       put_hex(values, type, hex);
	return true;
}

static bool read_call(struct reader *reader, const json_t *record)
{
	const json_t *list = json_object_get(record, "values"),
		     *result = json_object_get(record, "result"),
		     *stall = json_object_get(record, "stall");
	bool once = json_is_true(json_object_get(record, "once"));
	struct capture_entry entry = { .type = once ? ENTRY_EVENT : ENTRY_RESULT,
				       .key = json_string_value(json_object_get(record, "ask")),
				       .result = json_integer_value(result) };
	struct buffer values = { 0 };
	bool ok = entry.key && (!list || json_is_array(list)) &&
		  (!result || json_is_integer(result)) && (!stall || json_is_string(stall));
	struct fault fault;

	for (size_t i = 0; ok && i < json_array_size(list); i++)
		ok = put_value(&values, json_array_get(list, i));
	entry.values = values_in(&values);
	if (ok && stall) {
		fault = stall_parse(json_string_value(stall));
		entry.type = ENTRY_FAULT;
		entry.values = values_of_fault(&fault);
	}
	if (ok)
		entry_put(reader->entries, &entry);
	reader->entries->failed |= values.failed;
	buffer_release(&values);
	return ok ||
	       parse_fail(reader->error, reader->line,
			  "this record's 'ask', 'result', 'stall' or 'values' has the wrong type");
}

static bool read_header(struct reader *reader, const json_t *record)
{
	json_int_t version = json_integer_value(json_object_get(record, CAPTURE_VERSION_KEY));

	if (version < 1)
		return parse_fail(reader->error, reader->line,
				  "a capture starts with its version, as in {\"" CAPTURE_VERSION_KEY
				  "\": 1}");
	if (version > CAPTURE_VERSION)
		return parse_fail(reader->error, reader->line,
				  "this capture has version %" JSON_INTEGER_FORMAT
				  ", and this release reads up to %d; use a newer accelctl",
				  version, CAPTURE_VERSION);
	if (json_is_true(json_object_get(record, "simulated")))
		entry_put(reader->entries,
			  &(struct capture_entry){ .type = ENTRY_RESULT, .key = "simulated" });
	return true;
}

static void note_complete(struct reader *reader)
{
	reader->has_listing = true;
	reader->complete_size = reader->entries->size;
}

static bool read_record(struct reader *reader, const json_t *record)
{
	const json_t *ask = json_object_get(record, "ask");

	if (text_equal(json_string_value(ask), CAPTURE_COMPLETE_KEY)) {
		note_complete(reader);
	} else if (ask) {
		return read_call(reader, record);
	} else if (json_object_get(record, "reading")) {
		note_complete(reader);
		entry_put(reader->entries,
			  &(struct capture_entry){ .type = ENTRY_READING, .key = "" });
	} else if (json_object_get(record, "end")) {
		reader->ended = true;
		reader->cut_short = json_is_true(json_object_get(record, "cut_short"));
	} else {
		return parse_fail(reader->error, reader->line, "unknown type of record");
	}
	return true;
}

static bool has_record(const char *text)
{
	for (; *(text += strspn(text, " \t\n")); text += strcspn(text, "\n"))
		if (*text == '{')
			return true;
	return false;
}

static bool read_line(struct reader *reader, const char *line, size_t length, bool is_first)
{
	json_error_t json_error;
	json_t *record = json_loadb(line, length, JSON_ALLOW_NUL, &json_error);

	if (!record && json_error_code(&json_error) == json_error_out_of_memory)
		return parse_fail_no_memory(reader->error);

	/* The last record may be cut anywhere, and a prompt or a message may follow it. */
	if (!json_is_object(record) && !has_record(line + length)) {
		json_decref(record);
		reader->cut_short = true;
		return true;
	}
	if (!record)
		return parse_fail(reader->error, reader->line, "%s", json_error.text);

	bool ok = is_first ? read_header(reader, record) : read_record(reader, record);

	json_decref(record);
	return ok;
}

static bool read_end(struct reader *reader)
{
	if (!reader->ended && !reader->has_listing)
		return parse_fail(reader->error, reader->line,
				  "the capture is truncated before the end of its list of devices");
	if (!reader->ended)
		reader->entries->size = reader->complete_size;
	if (!reader->ended || reader->cut_short)
		entry_put(reader->entries,
			  &(struct capture_entry){ .type = ENTRY_RESULT, .key = CUT_SHORT_KEY });
	return true;
}

bool capture_read(const char *text, struct buffer *entries, struct parse_error *error)
{
	const char *start = capture_start(text), *line = text;
	struct reader reader = { .entries = entries, .error = error };

	if (!start)
		return parse_fail(
			error, 0,
			"not a capture: none of its first lines has \"" CAPTURE_VERSION_KEY "\"");
	for (size_t length; *line; line += length + (line[length] == '\n')) {
		/* A prompt or a message may follow the end. */
		if ((reader.ended || reader.cut_short) && !capture_start(line))
			break;
		length = strcspn(line, "\n");
		reader.line++;
		if (line + length <= start || strspn(line, " \t") >= length)
			continue;
		if (reader.ended)
			return parse_fail(error, reader.line,
					  "another capture follows the end of the first");
		if (!read_line(&reader, line, length, line <= start))
			return false;
	}
	return read_end(&reader);
}
