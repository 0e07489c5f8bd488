/* SPDX-License-Identifier: MIT */
/* From a saved file, or a tool's output, to facts for the library. */
#include <string.h>

#include "capture/capture.h"
#include "helper.h"
#include "model/wire.h"
#include "util/text.h"

struct scribe {
	struct audience audience;
	struct pen {
		struct sink sink;
		struct buffer *out;
		uint16_t slot;
	} device, whole;
};

void *must_have(void *allocated)
{
	if (!allocated)
		exit(EXIT_FAILURE);
	return allocated;
}

static void write_attribute(struct sink *sink, const struct attribute *attribute)
{
	const struct pen *pen = (struct pen *)sink;

	if (!attribute->text || strlen(attribute->text) < MAX_PAYLOAD_BYTES / 2)
		wire_put_attribute(pen->out, pen->slot, attribute);
}

static void write_measurement(struct sink *sink, const struct measurement *measurement)
{
	const struct pen *pen = (struct pen *)sink;

	wire_put(pen->out, WIRE_MEASUREMENT, pen->slot, measurement, sizeof(*measurement));
}

static void write_reply(struct sink *sink, const struct reply *reply)
{
	const struct pen *pen = (struct pen *)sink;

	wire_put(pen->out, WIRE_REPLY, pen->slot, reply, sizeof(*reply));
}

static void write_problem(struct sink *sink, const struct problem *problem)
{
	const struct pen *pen = (struct pen *)sink;

	wire_put_problem(pen->out, pen->slot, problem);
}

static struct sink *next_device(struct audience *audience)
{
	struct pen *pen = &((struct scribe *)audience)->device;

	wire_put(pen->out, WIRE_DESCRIBE, ++pen->slot, NULL, 0);
	pen->sink.partition = WHOLE_DEVICE;
	return &pen->sink;
}

static bool read_facts(const char *text, const char *format, const char *columns,
		       struct buffer *answer, struct refusal *refusal)
{
	struct buffer facts = { 0 };
	struct pen pen = { { write_attribute, write_measurement, write_problem, NULL, WHOLE_DEVICE,
			     write_reply },
			   &facts,
			   WIRE_SOURCE };
	struct scribe scribe = { { next_device, &scribe.whole.sink }, pen, pen };
	struct format_hints hints = { *format ? format : NULL, *columns ? columns : NULL };
	char *copy = must_have(strdup(text));
	const char *found = formats_read(copy, &hints, &scribe.audience, refusal);

	values_put_text(answer, found);
	values_put_bytes(answer, VALUE_BYTES, facts.data, facts.size);
	values_put_text(answer, text);
	values_put_text(answer, columns);
	answer->failed |= facts.failed;
	buffer_release(&facts);
	free(copy);
	return found;
}

/* A capture of a saved file just holds that file. */
static bool read_capture(char *text, struct buffer *answer, struct refusal *refusal)
{
	struct buffer entries = { 0 };
	bool good = capture_read(text, &entries, refusal), wraps = false;
	struct value_reader run = values_in(&entries);
	struct capture_entry entry;

	while (good && !wraps && entry_take(&run, &entry))
		wraps = text_equal(entry.key, "saved file");
	if (wraps) {
		struct value format = values_take(&entry.values),
			     columns = values_take(&entry.values),
			     file = values_take(&entry.values);
		char *inner = clean_text(file.bytes, file.size, refusal);

		good = inner && read_facts(inner, format.bytes, columns.bytes, answer, refusal);
		free(inner);
	} else if (good) {
		values_put_text(answer, "capture");
		values_put_bytes(answer, VALUE_BYTES, entries.data, entries.size);
	}
	answer->failed |= entries.failed;
	buffer_release(&entries);
	return good;
}

bool handle_read(struct value_reader file, const char *format, const char *columns,
		 struct buffer *answer, struct refusal *refusal)
{
	char *text = clean_text(file.data, file.size, refusal);

	if (!text)
		return false;

	bool is_capture = *format ? text_equal(format, "capture") : capture_start(text) != NULL;
	bool good = is_capture ? read_capture(text, answer, refusal)
			       : read_facts(text, format, columns, answer, refusal);

	free(text);
	return good;
}

bool handle_parse(struct value_reader output, struct buffer *answer, struct refusal *refusal)
{
	char *text = clean_text(output.data, output.size, refusal);
	bool good = text && read_facts(text, "", "", answer, refusal);

	free(text);
	return good;
}
