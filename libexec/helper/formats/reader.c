/* SPDX-License-Identifier: MIT */
#include "reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "util/text.h"

#define MAX_WARNINGS 32

char *take_line(struct reader *reader)
{
	char *line = reader->rest, *end = strchrnul(line, '\n');

	if (!*line)
		return NULL;
	reader->line++;
	reader->unterminated = !*end;
	reader->rest = *end ? end + 1 : end;
	*end = '\0';
	return line;
}

void skip_to(struct reader *reader, char *place)
{
	for (; reader->rest < place; reader->rest++)
		reader->line += *reader->rest == '\n';
}

bool expect_end(struct reader *reader)
{
	for (char *line; (line = take_line(reader));) {
		line = trim(line);
		if (*line && strchr("<{}[]\",", *line) && !is_noise(line))
			return parse_fail(reader->error, reader->line,
					  "'%.40s' follows the end of the document", line);
	}
	return true;
}

bool fail_too_many_devices(struct reader *reader, size_t line)
{
	return parse_fail(reader->error, line, "more than %d devices, which is the limit",
			  MAX_DEVICES);
}

void warn_at(struct reader *reader, size_t line, const char *format, ...)
{
	char message[400], place[32] = "";
	va_list arguments;

	if (++reader->warning_count > MAX_WARNINGS + 1)
		return;
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	text_make_printable(message);
	if (line)
		snprintf(place, sizeof(place), "line %zu: ", line);
	emit_problem(
		reader->output->warnings, ACCEL_ERROR_BAD_DATA, NULL, NO_NATIVE_CODE, "%s%s", place,
		reader->warning_count > MAX_WARNINGS ? "further warnings are not shown" : message);
}

struct sink *begin_device(struct reader *reader, const char *vendor, enum accel_kind kind)
{
	struct sink *sink = reader->output->next_device(reader->output);

	reader->device_count++;
	sink->partition = WHOLE_DEVICE;
	emit_text(sink, ATTR_VENDOR, vendor);
	emit_number(sink, ATTR_KIND, kind);
	return sink;
}

char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && strchr(BLANKS "\n", text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, BLANKS "\n");
}

bool is_blank(const char *line)
{
	return !line[strspn(line, BLANKS)];
}

static bool is_prompt(const char *line)
{
	const char *symbol = strpbrk(line, "$#%>");

	if (strstr(line, "-smi ") || strstr(line, "-smi.exe") || strstr(line, "--query-"))
		return true;
	if (!symbol)
		return false;

	/* "user@host:~$", "bash-5.1#", "C:\>" or the symbol alone; but "50 %" is a value. */
	return symbol == line || memchr(line, '@', (size_t)(symbol - line)) ||
	       (*symbol == '>' && strstr(line, ":\\")) ||
	       (strchr("$#", *symbol) && (!symbol[1] || symbol[1] == ' ') &&
		strcspn(line, ",|") > (size_t)(symbol - line));
}

bool is_noise(const char *line)
{
	static const char *const prefixes[] = {
		"warning",
		"[warn",
		"[info",
		"[error",
		"[sudo]",
		"error:",
		"note:",
		"notice:",
		"info:",
		"+ ",
		"```",
		"^C",
		"\u276f",
		"\u279c",
		"Script done",
		"Script started",
		"Unable to determine the device handle",
	};

	line += strspn(line, BLANKS);
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (text_starts_nocase(line, prefixes[i]))
			return true;
	return is_prompt(line);
}

bool says_no_devices(const char *line)
{
	line += strspn(line, BLANKS);
	return text_starts_nocase(line, "No devices were found") ||
	       text_starts_nocase(line, "No Tenstorrent devices detected");
}
