/* SPDX-License-Identifier: MIT */
#include "util/clean.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "util/text.h"

#define ESCAPE '\033'

static size_t line_at(const char *text, size_t offset)
{
	size_t line = 1;

	for (size_t i = 0; i < offset; i++)
		line += text[i] == '\n';
	return line;
}

/* By the byte-order mark. NULL for UTF-8. */
static const char *utf16_encoding(const char *bytes, size_t size)
{
	if (size >= 2 && !memcmp(bytes, "\xff\xfe", 2))
		return "UTF-16LE";
	if (size >= 2 && !memcmp(bytes, "\xfe\xff", 2))
		return "UTF-16BE";
	return NULL;
}

static bool convert(const char *encoding, const char *bytes, size_t *size, char *text,
		    struct parse_error *error)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	char *in = (char *)bytes, *out = text;
	size_t capacity = *size / 2 * 3;

	if (converter == (iconv_t)-1)
		return parse_fail(error, 0, "this system cannot convert %s; save the file as UTF-8",
				  encoding);

	int code = iconv(converter, &in, size, &out, &capacity) == (size_t)-1 ? errno : 0;

	iconv_close(converter);
	*size = (size_t)(out - text);
	if (code == EINVAL)
		return parse_fail(error, line_at(text, *size),
				  "the file is truncated inside a %s character", encoding);
	if (code)
		return parse_fail(error, line_at(text, *size), "invalid %s character", encoding);
	return true;
}

/* Returns what follows a terminal's control sequence, which never includes a newline. */
static const char *skip_sequence(const char *at)
{
	if (*++at == ']') {
		at += strcspn(at, "\a\033\n");
		return at + (*at == '\a');
	}
	if (*at == '[')
		for (at++; *at >= '0' && *at <= '?';)
			at++;
	while (*at >= ' ' && *at <= '/')
		at++;
	return at + (*at >= '0' && *at <= '~');
}

static void strip_codes(char *text)
{
	bool has_newlines = strchr(text, '\n');
	char *out = text;

	for (const char *at = text; *at;) {
		if (*at == ESCAPE) {
			at = skip_sequence(at);
		} else if (*at == '\r') {
			/* A shell sends one at the start of a line, where it ends nothing. */
			for (at++; *at == ESCAPE || (has_newlines && *at == '\r');)
				at = *at == ESCAPE ? skip_sequence(at) : at + 1;
			if (*at != '\n' && (!has_newlines || (out > text && out[-1] != '\n')))
				*out++ = '\n';
		} else if (*at == '\xef' && text_after(at, "\ufeff")) {
			at += strlen("\ufeff");
		} else if (*at == '\xc2' && text_after(at, "\u00a0")) {
			at += strlen("\u00a0");
			*out++ = ' ';
		} else if ((unsigned char)*at < ' ' && *at != '\t' && *at != '\n') {
			at++;
		} else {
			*out++ = *at++;
		}
	}
	*out = '\0';
}

/* A process name in another encoding must not make the whole file unreadable. */
static bool sanitize_utf8(char *text, struct parse_error *error)
{
	size_t lines = 0;

	for (char *end; *text; text = end + 1) {
		end = text + strcspn(text, "\t\n");

		char separator = *end;

		*end = '\0';
		text_make_printable(text);
		*end = separator;
		if (!separator)
			break;
		if (separator == '\n' && ++lines > MAX_TEXT_LINES)
			return parse_fail(error, lines, "more than %d lines, which is the limit",
					  MAX_TEXT_LINES);
	}
	return true;
}

static bool convert_and_clean(char *text, const char *bytes, size_t size, struct parse_error *error)
{
	const char *encoding = utf16_encoding(bytes, size);

	if (size >= 2 && !memcmp(bytes, "\x1f\x8b", 2))
		return parse_fail(error, 0, "the file is compressed; unpack it first");
	if (encoding && !convert(encoding, bytes, &size, text, error))
		return false;
	if (!encoding && size)
		memcpy(text, bytes, size);
	text[size] = '\0';
	if (strlen(text) < size)
		return parse_fail(
			error, line_at(text, strlen(text)),
			"a NUL byte; the file is damaged, is not text, or is UTF-16 with no byte-order mark");
	strip_codes(text);
	return sanitize_utf8(text, error);
}

char *clean_text(const char *bytes, size_t size, struct parse_error *error)
{
	char *text = malloc(size + size / 2 + 1);

	if (!text) {
		parse_fail_no_memory(error);
		return NULL;
	}
	if (convert_and_clean(text, bytes, size, error))
		return text;
	free(text);
	return NULL;
}
