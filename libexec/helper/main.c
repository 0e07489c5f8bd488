/* SPDX-License-Identifier: MIT */
/* accelctl-helper handles one request from the library that started it, and exits. */
#include <stdio.h>

#include "helper.h"
#include "model/wire.h"
#include "platform/standalone.h"
#include "util/text.h"

#define EXIT_USAGE 2

static bool receive(void *bytes, size_t size)
{
	for (size_t received = 0; received < size;) {
		ptrdiff_t length =
			file_read(parent_channel(), (char *)bytes + received, size - received);

		if (length <= 0)
			return false;
		received += (size_t)length;
	}
	return true;
}

static bool handle_request(int count, char **words, struct value_reader input,
			   struct buffer *values, struct parse_error *error)
{
	uint64_t milliseconds;

	if (count == 3 && text_equal(words[0], "read"))
		return handle_read(input, words[1], words[2], values, error);
	if (count == 1 && text_equal(words[0], "parse"))
		return handle_parse(input, values, error);
	if (count == 2 && text_equal(words[0], "write"))
		return handle_write(input, !text_equal(words[1], "keep"), values, error);
	if (count < 3 || !text_equal(words[0], "run") || !text_to_u64(words[1], 10, &milliseconds))
		return false;
	handle_run(milliseconds, words[2], words + 3, values);
	return true;
}

int main(int argc, char **argv)
{
	struct parse_error error = { .message = "unknown request" };
	struct capture_entry answer = { .type = ENTRY_RESULT, .key = PROTOCOL_VERSION };
	struct buffer values = { 0 };
	uint64_t size;

	if (argc < 2 || !parent_claim_channel() || !receive(&size, sizeof(size)) ||
	    size >= SIZE_MAX) {
		fprintf(stderr,
			"accelctl-helper is internal to libaccelctl. Do not run it directly.\n");
		return EXIT_USAGE;
	}
	parent_close_inherited(0);

	char *input = check_alloc(calloc(1, (size_t)size + 1));

	if (!receive(input, (size_t)size) ||
	    !handle_request(argc - 1, argv + 1,
			    (struct value_reader){ .data = input, .size = (size_t)size }, &values,
			    &error)) {
		buffer_release(&values);
		values_put_text(&values, error.message);
		answer.result = error.line ? (int64_t)error.line : -1;
	}
	answer.values = values_in(&values);

	struct entry_head head = entry_head_of(&answer);
	bool sent = !values.failed && write_fully(parent_channel(), &head, sizeof(head)) &&
		    write_fully(parent_channel(), answer.key, head.key_size) &&
		    write_fully(parent_channel(), values.data, values.size);

	buffer_release(&values);
	free(input);
	return sent ? EXIT_SUCCESS : EXIT_FAILURE;
}
