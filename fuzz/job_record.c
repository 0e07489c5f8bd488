/* SPDX-License-Identifier: MIT */
/* A job's record is read, carried on, and written again. */
#include <string.h>

#include "fuzz.h"
#include "job/record.h"

static bool rewrite(char *text, struct buffer *written)
{
	struct job_record record;
	bool good = !job_record_parse(&record, text);

	for (size_t i = 0; good && i < record.account->count; i++) {
		device_account_add(&record.account->devices[i],
				   &(struct device_account_readings){
					   .joules = 5e6,
					   .watts = 300,
					   .percent = 50,
					   .bytes = 1e9,
					   .throttle_reasons = 1,
					   .counter_source = 5,
				   },
				   (struct window){ .start = 0, .end = 0 });
		for (enum accel_figure figure = 0; accel_figure_name(figure); figure++)
			accel_tab_get_figure(&record.account->devices[i], figure);
	}
	if (good)
		job_record_write(&record, written);
	accel_account_free(record.account);
	return good;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct buffer first = { 0 };

	if (text && rewrite(text, &first))
		REQUIRE(!strncmp(first.data, "accelctl-job 1\n", 15) &&
			!strcmp(first.data + first.size - 4, "end\n"));
	buffer_release(&first);
	free(text);
	return 0;
}
