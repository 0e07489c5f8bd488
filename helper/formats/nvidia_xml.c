/* SPDX-License-Identifier: MIT */
/* "nvidia-smi -q -x". With -l it prints one document after another. */
#include <expat.h>
#include <limits.h>
#include <string.h>

#include "model/pci_address.h"
#include "model/text.h"
#include "roster.h"

#define ROOT "nvidia_smi_log"
#define GPU "/" ROOT "/gpu"
#define INSTANCE GPU "/mig_devices/mig_device"

/* Names are cut to this, which none that we know reaches. */
#define LONGEST_NAME 63

struct document {
	struct reader *reader;
	struct roster roster;
	XML_Parser parser;
	bool refused;

	char path[DEEPEST_NESTING * (LONGEST_NAME + 1) + 1];
	size_t path_length;
	size_t depth;
	char text[256];
	size_t text_length;

	char driver_version[REPORT_TEXT_SIZE];
	uint64_t attached;
	struct report gpu;
	struct report instance;
	uint64_t instances_seen;
};

bool nvidia_xml_opens(const char *line, const struct reader *reader)
{
	(void)reader;
	line += strspn(line, BLANKS);
	return text_after(line, "<?xml") || text_after(line, "<!DOCTYPE " ROOT) ||
	       text_after(line, "<" ROOT);
}

static size_t line_now(const struct document *document)
{
	/* expat 2.9 deprecates the function that every older release has. */
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
	return document->reader->line + (size_t)XML_GetCurrentLineNumber64(document->parser);
#else
	return document->reader->line + (size_t)XML_GetCurrentLineNumber(document->parser);
#endif
}

static void stop_unless(struct document *document, bool fine)
{
	document->refused |= !fine;
	if (!fine)
		XML_StopParser(document->parser, XML_FALSE);
}

/* Only an internal subset could declare entities, since we never load the external one. */
static void on_doctype(void *data, const char *name, const char *system, const char *public,
		       int has_subset)
{
	struct document *document = data;

	(void)name, (void)system, (void)public;
	stop_unless(document,
		    !has_subset || refuse(document->reader->refusal, line_now(document),
					  "the document declares entities or a DTD of its own, "
					  "which nvidia-smi never does"));
}

static bool open_element(struct document *document, const char *name, const char **attributes)
{
	struct refusal *refusal = document->reader->refusal;

	if (!document->depth && !text_equal(name, ROOT))
		return refuse(refusal, line_now(document),
			      "XML with the root <%.60s>, and not nvidia-smi's <" ROOT ">", name);
	if (++document->depth > DEEPEST_NESTING)
		return refuse(refusal, line_now(document),
			      "nested more than %d deep, which is the limit", DEEPEST_NESTING);
	document->path[document->path_length++] = '/';
	text_copy(document->path + document->path_length, LONGEST_NAME + 1, name);
	document->path_length += strnlen(name, LONGEST_NAME);
	document->text_length = 0;
	if (text_equal(document->path, INSTANCE))
		report_init(&document->instance);
	if (!text_equal(document->path, GPU))
		return true;
	report_init(&document->gpu);
	document->instances_seen = 0;
	for (; *attributes; attributes += 2)
		if (text_equal(attributes[0], "id"))
			document->gpu.number[NUMBER_ADDRESS] = pci_address_parse(attributes[1]);
	return true;
}

static bool add_instance(struct document *document)
{
	struct report *gpu = &document->gpu;
	int64_t *index = &document->instance.number[NUMBER_INDEX];

	if (*index < 0)
		*index = (int64_t)gpu->instance_count;
	if (*index >= MAX_PARTITIONS || (document->instances_seen >> *index & 1))
		return refuse(document->reader->refusal, line_now(document),
			      "MIG device %d comes twice or is beyond the limit of %d", (int)*index,
			      MAX_PARTITIONS);
	document->instances_seen |= UINT64_C(1) << *index;

	struct report *all = array_make_room(gpu->instances, gpu->instance_count, sizeof(*all));

	if (!all)
		return refuse_no_memory(document->reader->refusal);
	gpu->instances = all;
	all[gpu->instance_count++] = document->instance;
	return true;
}

static bool take_value(struct document *document, struct report *report, const char *path,
		       const char *text)
{
	const struct meaning *meaning = *text ? meaning_of_element(path) : NULL;

	if (!meaning || report_take(report, meaning, text, ""))
		return true;

	/* Any of NVML's messages may stand in place of a value. */
	if (meaning_is_essential(meaning) && !(*text >= 'A' && *text <= 'Z'))
		return refuse(document->reader->refusal, line_now(document),
			      "'%.60s' is no value of %s", text, path);
	warn_at(document->reader, line_now(document), "'%.60s' is no value of %s", text, path);
	return true;
}

static bool close_element(struct document *document, const char *text)
{
	const char *path = document->path, *below;

	if ((below = text_after(path, INSTANCE "/")))
		return take_value(document, &document->instance, below, text);
	if (text_equal(path, INSTANCE))
		return add_instance(document);
	if ((below = text_after(path, GPU "/")))
		return take_value(document, &document->gpu, below, text);
	if (text_equal(path, GPU)) {
		memcpy(document->gpu.text[TEXT_DRIVER_VERSION], document->driver_version,
		       REPORT_TEXT_SIZE);
		return roster_add(&document->roster, &document->gpu, line_now(document));
	}
	if (text_equal(path, "/" ROOT "/error_string") && *text && !says_no_devices(text))
		warn_at(document->reader, line_now(document), "nvidia-smi says '%s'", text);
	if (text_equal(path, "/" ROOT "/attached_gpus"))
		text_to_u64(text, 10, &document->attached);
	if ((text_equal(path, "/" ROOT "/driver_version") ||
	     text_equal(path, "/" ROOT "/kmd_version")) &&
	    *text >= '0' && *text <= '9')
		text_copy(document->driver_version, REPORT_TEXT_SIZE, text);
	return true;
}

static void on_start(void *data, const char *name, const char **attributes)
{
	struct document *document = data;

	if (!document->refused)
		stop_unless(document, open_element(document, name, attributes));
}

static void on_end(void *data, const char *name)
{
	struct document *document = data;

	if (document->refused)
		return;
	document->text[document->text_length] = '\0';
	stop_unless(document, close_element(document, trim(document->text)));
	document->path_length -= strnlen(name, LONGEST_NAME) + 1;
	document->path[document->path_length] = '\0';
	document->text_length = 0;
	document->depth--;
}

static void on_text(void *data, const char *text, int length)
{
	struct document *document = data;
	size_t taken =
		(size_t)min_u64((size_t)length, sizeof(document->text) - 1 - document->text_length);

	memcpy(document->text + document->text_length, text, taken);
	document->text_length += taken;
}

/* nvidia-smi does not escape the command lines of processes, which we do not need. */
static void blank_process_names(char *text)
{
	for (char *end; *text; text = *end ? end + 1 : end) {
		end = strchrnul(text, '\n');
		text += strspn(text, BLANKS);
		if (!text_after(text, "<process_name>"))
			continue;
		text += strlen("<process_name>");

		char *closing = memmem(text, (size_t)(end - text), "</process_name>",
				       strlen("</process_name>"));

		if (closing)
			memset(text, ' ', (size_t)(closing - text));
	}
}

static bool read_document(struct document *document)
{
	static const char closing[] = "</" ROOT ">";
	struct reader *reader = document->reader;
	char *end = strstr(reader->rest, closing);
	size_t size = end ? (size_t)(end - reader->rest) + strlen(closing) : strlen(reader->rest);

	/* Whatever it declares, the text has been converted. */
	document->parser = XML_ParserCreate("UTF-8");
	if (!document->parser)
		return refuse_no_memory(reader->refusal);
	XML_SetUserData(document->parser, document);
	XML_SetStartDoctypeDeclHandler(document->parser, on_doctype);
	XML_SetElementHandler(document->parser, on_start, on_end);
	XML_SetCharacterDataHandler(document->parser, on_text);
	roster_begin_round(&document->roster);

	bool done = XML_Parse(document->parser, reader->rest, (int)min_u64(size, INT_MAX),
			      XML_TRUE) == XML_STATUS_OK;
	enum XML_Error error = XML_GetErrorCode(document->parser);

	if (!done && !document->refused)
		refuse(reader->refusal, line_now(document), "%s%s",
		       end ? "malformed XML: " : "the XML is cut short: ",
		       error == XML_ERROR_NO_ELEMENTS ? "</" ROOT "> is missing"
						      : XML_ErrorString(error));
	XML_ParserFree(document->parser);
	skip_to(reader, reader->rest + size);
	return done;
}

static bool read_documents(struct document *document)
{
	struct reader *reader = document->reader;
	struct roster *roster = &document->roster;

	blank_process_names(reader->rest);
	for (;;) {
		skip_to(reader, reader->rest + strspn(reader->rest, BLANKS "\n"));
		if (!nvidia_xml_opens(reader->rest, reader))
			break;
		if (!read_document(document))
			return false;
	}

	/* With -i the file holds only some GPUs, and then their order gives no index. */
	for (size_t i = 0; i < roster->count; i++)
		roster->reports[i].number[NUMBER_INDEX] =
			roster->count == document->attached ? (int64_t)i : -1;
	return expect_end(reader) && roster_emit(roster);
}

bool nvidia_xml_read(struct reader *reader)
{
	struct document document = { .reader = reader };

	reader->format = FORMAT_NVIDIA_XML;
	roster_init(&document.roster, reader);

	bool done = read_documents(&document);

	report_release(&document.gpu);
	roster_release(&document.roster);
	return done;
}
