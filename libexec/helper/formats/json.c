/* SPDX-License-Identifier: MIT */
#include "json.h"

#include <string.h>

#include "model/pci_address.h"
#include "util/text.h"

#define MAX_VALUES 1000000
#define MAX_DOCUMENTS 100

static const struct tool {
	enum format format;
	const char *command;
	const char *lists[2];  /* the keys under which its list of devices may be */
	const char *entry_key; /* a key that each entry has */
} tools[] = {
	{ FORMAT_AMD_SMI, "amd-smi static --json", { "gpu_data" }, "gpu" },
	{ FORMAT_TT_SMI, "tt-smi -s", { "device_info" }, "board_info" },
	{ FORMAT_NEURON_LS, "neuron-ls -j", { "mlas", "neuron_devices" }, "neuron_device" },
};

json_t *member(const json_t *object, const char *path)
{
	for (;;) {
		char key[64];
		size_t length = strcspn(path, ".");

		text_copy(key, length < sizeof(key) ? length + 1 : sizeof(key), path);

		json_t *value = json_object_get(object, key);

		if (!path[length])
			return value;
		object = value;
		path += length + 1;
	}
}

const char *member_text(const json_t *object, const char *path)
{
	const char *text = json_string_value(member(object, path));

	return text && missing_status(text) == ACCEL_STATUS_FRESH ? text : NULL;
}

int64_t member_number(const json_t *object, const char *path, int64_t limit)
{
	const json_t *value = member(object, path);
	const char *text = json_string_value(value);
	double real = json_is_number(value) ? json_number_value(value) : -1;
	uint64_t number;

	if (!text)
		return real >= 0 && real <= (double)limit ? (int64_t)real : -1;
	if (!text_to_u64(text, text_starts_nocase(text, "0x") ? 16 : 10, &number))
		return -1;
	return number <= (uint64_t)limit ? (int64_t)number : -1;
}

int64_t member_address(struct reader *reader, const json_t *object, const char *path)
{
	const char *text = member_text(object, path);
	int64_t address = text ? pci_address_parse(text) : PCI_ADDRESS_NONE;

	if (text && address == PCI_ADDRESS_NONE)
		warn_at(reader, 0, "'%.40s' in %s is no PCI address", text, path);
	return address;
}

void take_quantity(struct readings *readings, enum accel_field field, const json_t *quantity,
		   const char *unit)
{
	if (!quantity || readings_have(readings, field))
		return;
	if (member_text(quantity, "unit"))
		unit = member_text(quantity, "unit");
	if (json_is_object(quantity))
		quantity = member(quantity, "value");

	const char *text = json_string_value(quantity);
	double value = json_number_value(quantity);

	if (text)
		text += strspn(text, " ");
	if (text ? parse_quantity(field, text, unit, &value)
		 : json_is_number(quantity) && convert_unit(field, unit, &value))
		readings_set(readings, field, value);
	else if (text && missing_status(text) != ACCEL_STATUS_FRESH)
		readings_set_status(readings, field, missing_status(text));
	else
		readings_set_status(readings, field, ACCEL_STATUS_UNAVAILABLE);
}

bool take_process(struct reader *reader, struct process_list *list, const json_t *entry,
		  const char *command_key, int64_t memory)
{
	struct listed_process process = { .pid = member_number(entry, "pid", INT32_MAX),
					  .partition = WHOLE_DEVICE,
					  .memory = memory,
					  .computes = true };

	return process_list_add(list, process, json_string_value(member(entry, command_key)),
				reader, 0);
}

/* "[user@host ~]$" and "[N/A], 0" begin with a bracket too. */
bool json_detect(const char *line, const struct reader *reader)
{
	line += strspn(line, BLANKS);
	if (*line != '[' && *line != '{')
		return false;

	const char *next = line + 1 + strspn(line + 1, BLANKS);

	(void)reader;
	return !*next || strchr(*line == '[' ? "\n{[]" : "\n\"}", *next);
}

/* Finds where the document ends, and holds it to the limits before any memory is spent on it. */
static char *find_document_end(struct reader *reader, size_t *values)
{
	size_t depth = 0, line = reader->line + 1;
	bool quoted = false;
	char *at = reader->rest;

	for (; *at; at++) {
		line += *at == '\n';
		if (*at == '"' || *at == '\n')
			quoted = *at == '"' && !quoted;
		else if (quoted)
			at += *at == '\\' && at[1] && at[1] != '\n';
		else if (*at == '[' || *at == '{')
			depth++, ++*values;
		else if (*at == ',')
			++*values;
		else if ((*at == ']' || *at == '}') && !--depth)
			return at + 1;
		if (depth > MAX_NESTING_DEPTH || *values > MAX_VALUES) {
			parse_fail(reader->error, line,
				   depth > MAX_NESTING_DEPTH
					   ? "nested more than %d deep, which is the limit"
					   : "more than %d values, which is the limit",
				   depth > MAX_NESTING_DEPTH ? MAX_NESTING_DEPTH : MAX_VALUES);
			return NULL;
		}
	}
	return at;
}

static json_t *load(struct reader *reader, size_t *values)
{
	char *end = find_document_end(reader, values);
	json_error_t json_error;

	if (!end)
		return NULL;

	/* As reals, since a counter or a mask may not fit a signed integer. */
	json_t *document = json_loadb(reader->rest, (size_t)(end - reader->rest),
				      JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &json_error);

	if (!document)
		parse_fail(reader->error,
			   reader->line + (size_t)(json_error.line > 0 ? json_error.line : 1),
			   "%s: %s",
			   json_error_code(&json_error) == json_error_premature_end_of_input
				   ? "the JSON is cut short"
				   : "malformed JSON",
			   json_error.text);
	skip_to(reader, end);
	return document;
}

/* A new reference to the tool's list of devices, or NULL if the document is not that tool's. */
static json_t *list_of(const struct tool *tool, json_t *document)
{
	for (size_t i = 0; i < ARRAY_SIZE(tool->lists) && tool->lists[i]; i++)
		if (json_is_array(member(document, tool->lists[i])))
			return json_incref(member(document, tool->lists[i]));
	if (json_is_array(document) && !json_array_size(document))
		return json_incref(document);
	for (size_t i = 0; i < json_array_size(document); i++)
		if (member(json_array_get(document, i), tool->entry_key))
			return json_incref(document);

	/* Early amd-smi prints a single GPU without a list. */
	return json_is_number(member(document, tool->entry_key)) ? json_pack("[O]", document)
								 : NULL;
}

static bool read_list(struct reader *reader, const struct tool *tool, const json_t *document,
		      json_t *entries, size_t line)
{
	reader->format = tool->format;
	if (json_array_size(entries) > MAX_DEVICES)
		return fail_too_many_devices(reader, line);
	for (size_t i = json_array_size(entries); i--;) {
		const json_t *entry = json_array_get(entries, i);

		if (member(entry, tool->entry_key))
			continue;

		/* On an EPYC host amd-smi lists the processors too. */
		if (!member(entry, "cpu") && !member(entry, "core"))
			return parse_fail(
				reader->error, line,
				"entry %zu of the list lacks \"%s\", which '%s' always gives",
				i + 1, tool->entry_key, tool->command);
		json_array_remove(entries, i);
	}
	if (tool->format == FORMAT_AMD_SMI)
		return amd_smi_read(reader, entries);
	return (tool->format == FORMAT_TT_SMI ? tt_smi_read : neuron_ls_read)(reader, document,
									      entries);
}

/* 1 if it was read, 0 if it is no tool's list, and -1 if it was refused. */
static int read_document(struct reader *reader, json_t *document, size_t line)
{
	const char *tool_error = member_text(document, "error");

	for (size_t i = 0; i < ARRAY_SIZE(tools); i++) {
		json_t *entries =
			reader->format == FORMAT_UNKNOWN || reader->format == tools[i].format
				? list_of(&tools[i], document)
				: NULL;

		if (!entries)
			continue;

		bool ok = read_list(reader, &tools[i], document, entries, line);

		json_decref(entries);
		return ok ? 1 : -1;
	}
	if (tool_error)
		parse_fail(reader->error, line, "no data, but a tool's error: '%.300s'",
			   tool_error);
	else
		parse_fail(
			reader->error, line,
			"JSON, but not that of 'amd-smi static --json', 'tt-smi -s' or 'neuron-ls -j'%s",
			reader->format == FORMAT_UNKNOWN ? "" : " as --machine-format names it");
	return 0;
}

static bool find_next_document(struct reader *reader)
{
	for (;;) {
		skip_to(reader, reader->rest + strspn(reader->rest, BLANKS "\n"));
		if (json_detect(reader->rest, reader))
			return true;
		if (!take_line(reader))
			return false;
	}
}

/* A line of a log, or amd-smi's list of processors, may come before the document that we want. */
bool json_read(struct reader *reader)
{
	size_t values = 0;

	for (int i = 0; i < MAX_DOCUMENTS && find_next_document(reader); i++) {
		size_t line = reader->line + 1;
		json_t *document = load(reader, &values);
		int result = document ? read_document(reader, document, line) : -1;

		json_decref(document);
		if (result)
			return result > 0 && expect_end(reader);
	}
	return false;
}
