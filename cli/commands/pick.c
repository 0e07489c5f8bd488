/* SPDX-License-Identifier: MIT */
/* accelctl pick */
#include <stdio.h>

#include "common/device.h"
#include "common/machine.h"
#include "common/message.h"
#include "common/problems.h"
#include "request.h"

static void print_json(const struct accel_choice *choice, bool explained)
{
	const struct accel_topology *topology = accel_choice_get_topology(choice);
	json_t *document = document_new(accel_topology_get_inventory(topology));
	json_t *indexes = put(document, "indexes", json_array()),
	       *partitions = put(document, "partitions", json_array()),
	       *ids = put(document, "ids", json_array());
	const struct accel_device *device;

	for (size_t i = 0;
	     (device = accel_selection_get_device(accel_choice_get_selection(choice), i)); i++) {
		append(indexes, json_integer(whole_index(device)));
		append(partitions, integer_or_null(partition_index(device)));
		append(ids, json_string(accel_device_get_id(device)));
	}
	put(document, "optimal", json_boolean(accel_choice_is_optimal(choice)));

	json_t *reasons = explained ? put(document, "explanation", json_array()) : NULL;

	for (size_t i = 0; reasons && accel_choice_get_reason(choice, i); i++)
		append(reasons, json_string(accel_choice_get_reason(choice, i)));
	put_problems(document, PROBLEMS_OF(topology, topology));

	json_t *notices = put(document, "notices", json_array());

	for (size_t i = 0; accel_choice_get_notice(choice, i); i++)
		append(notices, json_string(accel_choice_get_notice(choice, i)));
	document_print(document, false);
}

static void print_indexes(const struct accel_choice *choice, bool explained)
{
	const struct accel_device *device;

	for (size_t i = 0;
	     (device = accel_selection_get_device(accel_choice_get_selection(choice), i)); i++)
		printf("%s%s", i ? "," : "", device_label(device).text);
	putchar('\n');
	fflush(stdout);
	for (size_t i = 0; explained && accel_choice_get_reason(choice, i); i++)
		fprintf(stderr, "%s\n", accel_choice_get_reason(choice, i));
	if (!explained && !accel_choice_is_optimal(choice))
		print_error("the search reached its limit, so a better set may exist");
}

static enum exit_status pick(const struct machine *machine, const struct options *options)
{
	struct accel_request *request = request_from_options(options, (size_t)options->count, 0);
	struct accel_error *error = NULL;

	if (!request)
		return EXIT_BAD_USAGE;

	struct accel_choice *choice = accel_pick(machine->context, request, &error);

	accel_request_free(request);
	if (!choice)
		return machine_fail(machine, error);
	if (options->format == FORMAT_JSON)
		print_json(choice, option_text(options, "--explain"));
	else
		print_indexes(choice, option_text(options, "--explain"));
	for (size_t i = 0; accel_choice_get_notice(choice, i); i++)
		print_error("%s", accel_choice_get_notice(choice, i));

	enum exit_status status = problems_finish(
		PROBLEMS_OF(topology, accel_choice_get_topology(choice)), options, EXIT_OK);

	accel_choice_free(choice);
	return status;
}

static enum exit_status run(const struct options *options)
{
	return options_reject_columns(options) ? EXIT_BAD_USAGE : with_machine(options, pick);
}

static const struct flag flags[] = {
	{ .name = "--explain", .help = "Print the reasons for the choice on standard error" },
	{ 0 },
};

const struct command pick_command = {
	.name = "pick",
	.summary = "Choose the best devices for a job",
	.usage = WORDS("[--count N] [FLAGS]"),
	.description =
		"Prints the indexes of the best linked devices that this process can use. It "
		"does not reserve them; 'run' does.",
	.examples = WORDS(
		"accelctl pick --count 4 --min-free-memory 40G --near mlx5_0",
		"eval \"$(accelctl export env --devices \"$(accelctl pick --count 2 --idle)\")\""),
	.flags = { request_flags, flags },
	.run = run,
	.output_is_for_programs = true,
};
