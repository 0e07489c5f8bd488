/* SPDX-License-Identifier: MIT */
/*
 * Masking. The host layer marks the values that are secrets. A tool's output is searched for more:
 * by its keys, for what the parsers read as serial numbers and command lines, and for this
 * machine's host and user names.
 */
#include <ctype.h>
#include <string.h>

#include "capture/capture.h"
#include "platform/platform.h"
#include "sources/serial.h"
#include "util/text.h"

#define MAX_SECRET_BYTES 4096

static bool is_tool_text(const struct capture_entry *entry)
{
	return text_after(entry->key, "run ") || text_equal(entry->key, "saved file");
}

/* Its only secrets are processes' short names, which are ordinary words anywhere else. */
static bool is_kernel_log(const struct capture_entry *entry)
{
	return text_after(entry->key, "kernel log ");
}

/* A saved file's format and columns are ours, and so are the symbols that a library lacks. */
static bool is_outside_text(const struct capture_entry *entry, size_t position)
{
	if (text_equal(entry->key, "saved file"))
		return position >= 2;
	return is_tool_text(entry) || (text_after(entry->key, "load ") && entry->result);
}

/* These say that there is no serial number, and a replacement would suggest one. */
static bool is_placeholder(const char *text)
{
	return !serial_if_real(text) || strstr(text, "N/A") || *text == '[';
}

static void set_replacement(struct mask *mask, const char *secret, json_t *replacement)
{
	if (json_object_set_new_nocheck(mask->replacements, secret, replacement))
		check_alloc(NULL);
}

/* NULL if it is not a secret. */
static const char *replacement_for(struct mask *mask, const char *bytes, size_t size)
{
	char secret[MAX_SECRET_BYTES + 1];

	size = (size_t)min_u64(size, MAX_SECRET_BYTES);
	memcpy(secret, bytes, size);
	for (size_t i = 0; i < size; i++)
		if (!secret[i])
			secret[i] = ' ';

	const char *key = text_from_file(secret, size);

	if (!key || is_placeholder(key))
		return NULL;
	if (!json_object_get(mask->replacements, key))
		set_replacement(
			mask, key,
			json_sprintf("masked-%zu", json_object_size(mask->replacements) + 1));
	return check_alloc((char *)json_string_value(json_object_get(mask->replacements, key)));
}

/*
 * The key's closing quote or bracket is compared too, so that a part can be tied to the key's end.
 */
static bool is_secret_key(const char *key, size_t length)
{
	static const char *const parts[] = { "serial",	      "hostname",   "host_name",
					     "instance_id\"", "board_id\"", "board_id_low",
					     "process_name",  "command",    "username" };
	char copy[64];

	if (length + 2 > sizeof(copy))
		return false;
	text_copy(copy, length + 2, key);

	/* The first is AMD's unique id, which is kept; the second is not a cloud instance. */
	if (strcasestr(copy, "asic_serial") || strcasestr(copy, "gpu_instance"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (strcasestr(copy, parts[i]))
			return true;
	return false;
}

static bool is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* "key": "value" in JSON, <key>value in XML, and user@host in a prompt. */
static void find_by_keys(struct mask *mask, const char *text)
{
	for (const char *at = text; (at = strpbrk(at, "\"<@")); at++) {
		size_t length = strcspn(at + 1, *at == '@' ? " \t\n:]$#" : "\"<>\n");
		const char *value = at + 1 + length, *user = at;

		if (*at == '@') {
			while (user > text &&
			       (is_word_character(user[-1]) || user[-1] == '-' || user[-1] == '.'))
				user--;
			replacement_for(mask, user, (size_t)(at - user));
			replacement_for(mask, at + 1, length);
			at += length;
		} else if (*value && is_secret_key(at + 1, length)) {
			value += 1 + (*at == '"' ? strspn(value + 1, ": ") : 0);
			if (*at == '<' || *value++ == '"')
				replacement_for(mask, value,
						strcspn(value, *at == '<' ? "<\n" : "\"\n"));
		}
	}
}

/* "Label   : value" in the text of "nvidia-smi -q". */
static void find_by_labels(struct mask *mask, const char *text)
{
	for (const char *end; *(text += strspn(text, " \t\n")); text = end) {
		end = text + strcspn(text, "\n");

		const char *colon = memmem(text, (size_t)(end - text), " : ", 3);

		if (colon && isalpha((unsigned char)*text) &&
		    is_secret_key(text, (size_t)(colon - text)))
			replacement_for(mask, colon + 3, (size_t)(end - colon - 3));
	}
}

struct secret_finder {
	struct fact_output output;
	struct sink sink;
	struct mask *mask;
};

static void collect_secret(struct sink *sink, const struct attribute *attribute)
{
	struct secret_finder *finder =
		(struct secret_finder *)(void *)((char *)sink -
						 offsetof(struct secret_finder, sink));

	if ((attribute->key == ATTR_BOARD_ID || attribute->key == ATTR_PROCESS_COMMAND) &&
	    attribute->text)
		replacement_for(finder->mask, attribute->text, strlen(attribute->text));
}

static void ignore_measurement(struct sink *sink, const struct measurement *measurement)
{
	(void)sink;
	(void)measurement;
}

static void ignore_problem(struct sink *sink, const struct problem *problem)
{
	(void)sink;
	(void)problem;
}

static struct sink *same_sink(struct fact_output *output)
{
	return output->warnings;
}

static void find_in_tool_output(struct mask *mask, struct value_reader values)
{
	struct secret_finder finder = {
		.output = { .next_device = same_sink, .warnings = &finder.sink },
		.sink = { .attribute = collect_secret,
			  .measurement = ignore_measurement,
			  .problem = ignore_problem,
			  .partition = WHOLE_DEVICE },
		.mask = mask,
	};
	struct value format = values_take(&values), columns = values_take(&values);
	struct format_hints hints = {
		.format = format.size ? format.bytes : NULL,
		.columns = columns.size ? columns.bytes : NULL,
	};
	struct parse_error error;

	for (struct value value; (value = values_take(&values)).type;) {
		char *text = clean_text(value.bytes, value.size, &error);

		find_by_keys(mask, value.bytes);
		if (text) {
			find_by_labels(mask, text);
			formats_read(text, &hints, &finder.output, &error);
		}
		free(text);
	}
}

static int compare_texts(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Threads record in no fixed order, and the same machine should give the same capture. */
static void renumber(struct mask *mask, size_t first_new)
{
	size_t count = 0;
	const char **secrets = check_alloc(
			   calloc(json_object_size(mask->replacements) + 1, sizeof(*secrets))),
		   *secret;
	json_t *replacement;

	json_object_foreach(mask->replacements, secret, replacement)
		secrets[count++] = secret;
	qsort(secrets + first_new, count - first_new, sizeof(*secrets), compare_texts);
	for (size_t i = first_new; i < count; i++)
		set_replacement(mask, secrets[i], json_sprintf("masked-%zu", i + 1));
	free(secrets);
}

void mask_find_secrets(struct mask *mask, struct value_reader entries)
{
	size_t known = json_object_size(mask->replacements);
	struct capture_entry entry;

	while (entry_take(&entries, &entry)) {
		if (is_tool_text(&entry))
			find_in_tool_output(mask, entry.values);
		for (struct value value;
		     entry.type != ENTRY_FAULT && (value = values_take(&entry.values)).type;)
			if (value.type == VALUE_SECRET && !is_kernel_log(&entry))
				replacement_for(mask, value.bytes, value.size);
	}
	renumber(mask, known);
}

void mask_save(const struct mask *mask, struct buffer *state)
{
	const char *secret;
	json_t *replacement;

	json_object_foreach(mask->replacements, secret, replacement) {
		values_put_text(state, secret);
		values_put_text(state, json_string_value(replacement));
	}
}

void mask_load(struct mask *mask, struct value_reader state)
{
	for (const char *secret; (secret = values_take_text(&state));)
		set_replacement(mask, secret, json_string(values_take_text(&state)));
}

void mask_add_own_names(struct mask *mask)
{
	struct strbuf host = system_host_name(), user;

	replacement_for(mask, host.text, strlen(host.text));

	/* A capture must not keep the name because memory ran out. */
	int result = real_user_id() ? user_get_name(real_user_id(), &user) : -ERR_NOENT;

	if (result == -ERR_NOMEM)
		check_alloc(NULL);
	if (!result)
		replacement_for(mask, user.text, strlen(user.text));
}

/*
 * A short secret, such as a host called "gpu", may also be an ordinary word in the tool's output.
 */
static bool is_whole_value(const char *text, const char *at, size_t length)
{
	char before = (char)(at > text ? at[-1] : '\n'), after = at[length];

	if (is_word_character(before) || is_word_character(after))
		return false;
	if (length >= 10 || before == '@' || after == '@')
		return true;
	if (at - text >= 3 && text_after(at - 3, " : ") && strchr("\r\n", after))
		return true;
	if (after == '"' && at[length + 1 + strspn(at + length + 1, " ")] == ':')
		return false;
	return (before == '"' && after == '"') || (before == '>' && after == '<') ||
	       (before == '/' && after == '/') ||
	       (length >= 6 && strchr(", \n", before) && strchr(",\r\n", after));
}

static void replace_secrets(struct mask *mask, const char *text, size_t size, struct buffer *out)
{
	for (const char *at = text; at < text + size;) {
		const char *secret, *found = NULL;
		size_t kept = key_length(text, at), length = kept ? kept : 1;
		json_t *replacement;

		if (!kept && (at == text || !is_word_character(at[-1]))) {
			json_object_foreach(mask->replacements, secret, replacement)
				if (*secret == *at && text_after(at, secret) &&
				    strlen(secret) >= length &&
				    is_whole_value(text, at, strlen(secret))) {
					found = json_string_value(replacement);
					length = strlen(secret);
				}
		}
		if (found)
			buffer_append(out, found, strlen(found));
		else
			buffer_append(out, at, length);
		at += length;
	}
}

void mask_apply(struct mask *mask, const struct capture_entry *entry, size_t position,
		struct value value, struct buffer *out)
{
	if (value.type == VALUE_SECRET && is_kernel_log(entry)) {
		buffer_printf(out, "masked");
		return;
	}

	const char *replacement =
		value.type == VALUE_SECRET ? replacement_for(mask, value.bytes, value.size) : NULL;

	if (replacement)
		buffer_printf(out, "%s", replacement);
	else if (is_outside_text(entry, position))
		replace_secrets(mask, value.bytes, value.size, out);
	else
		buffer_append(out, value.bytes, value.size);
}
