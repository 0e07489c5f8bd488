/* SPDX-License-Identifier: MIT */
/*
 * The reader of the format FORMAT, or of any if that is not defined. A first line that begins with
 * "=" gives the columns of a CSV with no header.
 */
#include "formats/formats.h"

#include <string.h>

#include "fuzz.h"
#include "model/link.h"
#include "model/reply.h"
#include "util/text.h"

#ifndef FORMAT
#define FORMAT NULL
#endif

struct checker {
	struct fact_output output;
	size_t devices;
	struct sink sink;
	int max_index;
};

static void check_partition(int partition)
{
	REQUIRE(partition >= WHOLE_DEVICE && partition < MAX_PARTITIONS);
}

static void check_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct checker *checker = (struct checker *)((char *)sink - offsetof(struct checker, sink));

	check_partition(attribute->partition);
	REQUIRE(checker->devices);
	REQUIRE(attribute->key < ATTR_COUNT && attribute->key != ATTR_ACCESSIBLE);
	if (attribute->text)
		REQUIRE(strlen(attribute->text) > 0);
	else
		REQUIRE(attribute->number >= 0 && attribute->number <= MAX_MEMORY_BYTES);
	if (attribute->key != ATTR_LINK)
		return;
	REQUIRE(attribute->text && attribute->details.link.type > ACCEL_LINK_SELF &&
		link_is_valid(&attribute->details.link));

	const char *range_end = strchr(attribute->text, '-');
	int index = range_end ? text_numbered(range_end, "-")
			      : text_numbered(attribute->text, "index:");

	REQUIRE(index >= 0 || text_numbered(attribute->text, "minor:") >= 0);
	if (index > checker->max_index)
		checker->max_index = index;
}

static void check_measurement(struct sink *sink, const struct measurement *measurement)
{
	(void)sink;
	check_partition(measurement->partition);
	REQUIRE(measurement->field < FIELD_COUNT && measurement->status <= ACCEL_STATUS_LOST);
	REQUIRE(measurement->status != ACCEL_STATUS_FRESH ||
		field_is_plausible(measurement->field, measurement->value));
}

static void check_reply(struct sink *sink, const struct reply *reply)
{
	(void)sink;
	check_partition(reply->partition);
	if (reply->kind != REPLY_PROCESS)
		return;
	REQUIRE(reply->process.pid > 0 && reply->process.pid <= INT32_MAX);
	REQUIRE(reply->process.memory >= -1 && reply->process.memory <= MAX_MEMORY_BYTES);
}

static void check_message(const char *message)
{
	char copy[1024];

	text_copy(copy, sizeof(copy), message);
	text_make_printable(copy);
	REQUIRE(*message && text_equal(copy, message));
}

static void check_problem(struct sink *sink, const struct problem *problem)
{
	(void)sink;
	check_message(problem->message);
}

static struct sink *next_device(struct fact_output *output)
{
	struct checker *checker = (struct checker *)output;

	checker->devices++;
	REQUIRE(checker->devices <= MAX_DEVICES);
	return &checker->sink;
}

static void read_text(char *text)
{
	struct checker checker = {
		.output = { .next_device = next_device, .warnings = &checker.sink },
		.sink = { .attribute = check_attribute,
			  .measurement = check_measurement,
			  .problem = check_problem,
			  .partition = WHOLE_DEVICE,
			  .reply = check_reply },
		.max_index = -1,
	};
	struct format_hints hints = { .format = FORMAT };
	struct parse_error error = { 0 };
	size_t lines = 1;

	if (*text == '=' && strchr(text, '\n'))
		hints.columns = strsep(&text, "\n") + 1;
	for (const char *at = text; *at; at++)
		lines += *at == '\n';
	if (formats_read(text, &hints, &checker.output, &error)) {
		REQUIRE(checker.max_index < (int)checker.devices);
	} else {
		check_message(error.message);
		REQUIRE(error.line <= lines);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct parse_error error = { 0 };
	char *text = clean_text((const char *)data, size, &error);

	if (!text) {
		check_message(error.message);
		return 0;
	}
	REQUIRE(!strpbrk(text, "\033\r\a\b"));
	read_text(text);
	free(text);
	return 0;
}
