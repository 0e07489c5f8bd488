/* SPDX-License-Identifier: MIT */
#include "sources/tools/tools.h"

#include "model/attribute_list.h"
#include "model/wire.h"
#include "util/text.h"

#define FIRST_RETRY (30 * SECOND)
#define MAX_DOUBLINGS 7

/* A sink that keeps what a tool said of one device, or of none. */
struct tool_output {
	struct sink sink;
	const struct tool *tool;
	size_t position;
	struct attribute_list facts;
	struct buffer readings;		/* as wire messages */
	struct buffer replies;		/* struct reply[], of its processes */
	struct attribute_list commands; /* of those */
	struct error_list problems;
	bool out_of_memory;
	bool sampled; /* so another sample needs another run */
};

struct tools {
	struct host *host;
	struct tool_config config;
	struct run {
		struct tool_output errors;
		bool wanted, answered, missing;
		unsigned failures;
		uint64_t retry_at;
	} runs[TOOL_COUNT];
	struct tool_output *devices[MAX_DEVICES];
	size_t count;
};

static void keep_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct tool_output *output = (struct tool_output *)sink;
	struct attribute_list *kept =
		attribute->key == ATTR_PROCESS_COMMAND ? &output->commands : &output->facts;

	output->out_of_memory |= !attribute_list_add(kept, attribute);
}

static void keep_measurement(struct sink *sink, const struct measurement *measurement)
{
	wire_put_measurement(&((struct tool_output *)sink)->readings, 0, measurement);
}

static void keep_reply(struct sink *sink, const struct reply *reply)
{
	buffer_append(&((struct tool_output *)sink)->replies, reply, sizeof(*reply));
}

static void keep_problem(struct sink *sink, const struct problem *problem)
{
	struct tool_output *output = (struct tool_output *)sink;

	output->out_of_memory |= !error_list_add(&output->problems, problem, NULL, NULL);
}

static void tool_output_reset(struct tool_output *output)
{
	attribute_list_clear(&output->facts);
	buffer_release(&output->readings);
	buffer_release(&output->replies);
	attribute_list_clear(&output->commands);
	error_list_clear(&output->problems);
	*output = (struct tool_output){ .sink = {
						.attribute = keep_attribute,
						.measurement = keep_measurement,
						.reply = keep_reply,
						.problem = keep_problem,
						.partition = WHOLE_DEVICE,
					} };
}

static void emit_problems(const struct tool_output *output, struct sink *sink)
{
	for (size_t i = 0; i < output->problems.count; i++)
		sink->problem(sink, &output->problems.items[i]->problem);
	if (output->out_of_memory || output->readings.failed || output->replies.failed)
		emit_no_memory(sink);
}

static bool is_same_device(const struct tool_output *a, const struct tool_output *b)
{
	int64_t address = attribute_list_number(&a->facts, ATTR_PCI_ADDRESS);
	const char *uuid = attribute_list_text(&a->facts, ATTR_UUID);

	return a->tool == b->tool &&
	       address == attribute_list_number(&b->facts, ATTR_PCI_ADDRESS) &&
	       text_equal(uuid, attribute_list_text(&b->facts, ATTR_UUID)) &&
	       (address >= 0 || uuid || a->position == b->position);
}

/* Takes over the device. An index keeps its meaning, in whatever order a later run names them. */
static void place(struct tools *tools, struct tool_output *device, size_t known, bool needs_address)
{
	size_t index = 0;

	while (index < known &&
	       !(tools->devices[index]->sampled && is_same_device(tools->devices[index], device)))
		index++;
	if (index == known)
		index = tools->count;

	struct tool_output *dropped = device;

	if (index < MAX_DEVICES &&
	    !(needs_address && attribute_list_number(&device->facts, ATTR_PCI_ADDRESS) < 0)) {
		dropped = tools->devices[index];
		tools->devices[index] = device;
		tools->count += !dropped;
	}
	if (dropped)
		tool_output_reset(dropped);
	free(dropped);
}

/* Beside devices that the bus has found, one with no address could only be one of them again. */
static void take_facts(struct tools *tools, const struct tool *tool, const struct buffer *facts,
		       struct run *run)
{
	struct wire_message message;
	struct tool_output *device = NULL;
	size_t offset = 0, position = 0, known = tools->count;

	run->errors.out_of_memory |= facts->failed;
	while (wire_next(facts, &offset, &message) > 0) {
		if (message.type != WIRE_DESCRIBE) {
			wire_deliver(&message, device && message.device != WIRE_SOURCE
						       ? &device->sink
						       : &run->errors.sink);
			continue;
		}
		if (device)
			place(tools, device, known, run->wanted);
		device = calloc(1, sizeof(*device));
		if (!device) {
			run->errors.out_of_memory = true;
			return;
		}
		tool_output_reset(device);
		device->tool = tool;
		device->position = position++;
	}
	if (device)
		place(tools, device, known, run->wanted);
}

static void run_tool(struct tools *tools, const struct tool *tool)
{
	struct run *run = &tools->runs[tool - tool_table];
	struct buffer facts = { 0 };

	for (size_t i = 0; i < tools->count; i++)
		tools->devices[i]->sampled |= tools->devices[i]->tool == tool;
	tool_output_reset(&run->errors);

	enum tool_result result =
		tool_run(tool, tools->host, &tools->config, &facts, &run->errors.sink);

	take_facts(tools, tool, &facts, run);
	buffer_release(&facts);
	run->answered = result == TOOL_ANSWERED;
	run->missing = result == TOOL_MISSING;
	run->retry_at = host_now(tools->host) + (FIRST_RETRY << run->failures);
	run->failures = run->answered ? 0 : run->failures + (run->failures < MAX_DOUBLINGS);
}

static bool tools_covers(const struct bus_device *device)
{
	for (size_t i = 0; i < TOOL_COUNT; i++)
		if (tool_table[i].vendor_id == device->vendor_id)
			return true;
	return false;
}

static void *tools_open(struct host *host, struct sink *sink)
{
	struct tools *tools = calloc(1, sizeof(*tools));

	if (!tools) {
		emit_no_memory(sink);
		return NULL;
	}
	tools->host = host;
	for (size_t i = 0; i < TOOL_COUNT; i++)
		tool_output_reset(&tools->runs[i].errors);
	return tools;
}

/* Returns whether the tool is missing, or was not tried. */
static bool scan_tool(struct tools *tools, const struct tool *tool, const struct bus *bus,
		      struct sink *sink)
{
	struct run *run = &tools->runs[tool - tool_table];
	bool asleep = false;

	run->wanted = false;
	for (size_t i = 0; i < bus->count; i++) {
		bool its = bus->devices[i].vendor_id == tool->vendor_id;

		run->wanted |= its && bus->devices[i].state == ACCEL_STATE_OK;
		asleep |= its && bus->devices[i].state == ACCEL_STATE_ASLEEP;
	}

	/* A tool wakes its vendor's devices. */
	if (!run->wanted && (asleep || !tools->config.forced))
		return !asleep;
	if (!run->answered && host_now(tools->host) >= run->retry_at)
		run_tool(tools, tool);
	emit_problems(&run->errors, sink);
	if (run->missing && run->wanted && tools->config.forced)
		emit_problem(sink, ACCEL_ERROR_NO_LIBRARY, tool->name, NO_NATIVE_CODE,
			     "cannot find %s; install it, or name its command in %s", tool->name,
			     tool->variable);
	else if (run->answered)
		emit_format(sink, ATTR_NOTE, "%s answered", tool->name);
	else if (run->wanted)
		emit_format(sink, ATTR_NOTE, "%s %s", tool->name,
			    run->missing ? "is not installed" : "failed");
	return run->missing && !run->wanted;
}

static int tools_scan(void *state, const struct bus *bus, struct sink *sink)
{
	struct tools *tools = state;
	struct run *first = tools->runs;
	bool none = true;

	tools->config = *bus->tool_config;
	if (tools->config.saved) {
		if (!first->answered)
			take_facts(tools, NULL, tools->config.saved, first);
		first->answered = true;
		emit_problems(&first->errors, sink);
		return (int)tools->count;
	}
	for (size_t i = 0; i < TOOL_COUNT; i++)
		none &= scan_tool(tools, &tool_table[i], bus, sink);
	if (none && tools->config.forced)
		emit_problem(
			sink, ACCEL_ERROR_NO_LIBRARY, "run", NO_NATIVE_CODE,
			"none of nvidia-smi, amd-smi, hl-smi, tt-smi and neuron-ls is installed");
	return (int)tools->count;
}

static void tools_describe(void *state, size_t index, struct sink *sink)
{
	const struct tool_output *device = ((struct tools *)state)->devices[index];
	const char *vendor = attribute_list_text(&device->facts, ATTR_VENDOR);

	if (attribute_list_number(&device->facts, ATTR_PCI_ADDRESS) < 0 &&
	    !attribute_list_text(&device->facts, ATTR_PLATFORM_NAME))
		emit_format(sink, ATTR_PLATFORM_NAME, "%s-%zu", vendor ? vendor : "device", index);
	for (size_t i = 0; i < device->facts.count; i++)
		sink->attribute(sink, &device->facts.items[i]);
	emit_problems(device, sink);
}

static void tools_sample(void *state, size_t index, struct field_set wanted, struct sink *sink)
{
	struct tools *tools = state;
	const struct tool *tool = tools->devices[index]->tool;
	const struct run *run = tool ? &tools->runs[tool - tool_table] : NULL;

	/* One that has failed is tried again by a later scan, and not for each of its devices. */
	if (run && tools->devices[index]->sampled && run->answered) {
		run_tool(tools, tool);
		emit_problems(&run->errors, sink);
	}

	struct tool_output *device = tools->devices[index];
	struct wire_message message;

	if (device->sampled) {
		emit_status(sink, wanted, ACCEL_STATUS_UNAVAILABLE);
		return;
	}

	/* A saved file cannot be run again, so its readings serve every sample. */
	device->sampled = tool != NULL;
	for (size_t offset = 0; wire_next(&device->readings, &offset, &message) > 0;)
		wire_deliver(&message, sink);
}

static void tools_processes(void *state, size_t index, struct sink *sink)
{
	const struct tool_output *device = ((struct tools *)state)->devices[index];
	const struct reply *replies = (const void *)device->replies.data;

	for (size_t i = 0; i < device->commands.count; i++)
		sink->attribute(sink, &device->commands.items[i]);
	for (size_t i = 0; i < device->replies.size / sizeof(*replies); i++)
		sink->reply(sink, &replies[i]);
}

static void tools_close(void *state)
{
	struct tools *tools = state;

	for (size_t i = 0; i < tools->count; i++) {
		tool_output_reset(tools->devices[i]);
		free(tools->devices[i]);
	}
	for (size_t i = 0; i < TOOL_COUNT; i++)
		tool_output_reset(&tools->runs[i].errors);
	free(tools);
}

const struct source_ops tools_ops = {
	.covers = tools_covers,
	.open = tools_open,
	.scan = tools_scan,
	.describe = tools_describe,
	.sample = tools_sample,
	.processes = tools_processes,
	.close = tools_close,
};
