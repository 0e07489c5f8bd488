/* SPDX-License-Identifier: MIT */
#include "host/library.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <string.h>

#include "util/text.h"

static void *load(const char *const *names, char *error_text, size_t size)
{
	for (size_t i = 0; names[i]; i++) {
		/* Lazily, as vendors ship libraries with symbols that nothing defines. */
		void *handle = dlopen(names[i], RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
		const char *why = dlerror();

		if (handle)
			return handle;
		if (!i)
			text_copy(error_text, size, why ? why : names[i]);
	}
	return NULL;
}

static bool is_listed(struct value_reader names, const char *name)
{
	for (struct value value; (value = values_take(&names)).type;)
		if (text_equal(value.bytes, name))
			return true;
	return false;
}

/*
 * A capture names the symbols that were missing, so one that a later release adds is present,
 * with no recorded calls.
 */
static bool replay_open(const struct library_spec *spec, struct capture_entry *replayed,
			void *table, char *error_text, size_t size)
{
	for (size_t i = 0; i < spec->count; i++) {
		const void *never_called =
			is_listed(replayed->values, spec->symbols[i].name) ? NULL : spec;

		memcpy((void **)table + i, &never_called, sizeof(never_called));
	}
	text_copy(error_text, size,
		  replayed->key ? values_take(&replayed->values).bytes
				: "it is not in the capture");
	return !replayed->result;
}

bool library_open(struct library *library, struct host *host, const struct library_spec *spec,
		  void *table, char *error_text, size_t size)
{
	struct strbuf key = strfmt("load %s", spec->names[0]);
	struct buffer values = { 0 };
	struct capture_entry replayed;

	*library = (struct library){ .spec = spec, .handles.lock = PTHREAD_MUTEX_INITIALIZER };
	if (host && host_records_or_replays(host))
		library->host = host;
	if (library->host && host_replay(host, key.text, &replayed))
		return replay_open(spec, &replayed, table, error_text, size);
	library->handle = load(spec->names, error_text, size);
	for (size_t i = 0; library->handle && i < spec->count; i++) {
		void *address = dlsym(library->handle, spec->symbols[i].name);

		memcpy((void **)table + i, &address, sizeof(address));
		if (!address && library->host)
			values_put_text(&values, spec->symbols[i].name);
	}
	if (library->host && !library->handle)
		values_put_text(&values, error_text);
	if (library->host)
		host_record(host, ENTRY_ANSWER, key.text, library->handle ? 0 : -ENOENT, &values);
	return library->handle;
}

void library_release(struct library *library)
{
	free(library->handles.items);
}

const char *library_note_text(struct library *library, const char *function, int64_t argument,
			      const char *text)
{
	struct strbuf key = strfmt("%s %" PRId64, function, argument);

	if (library->host && !host_replay_text(library->host, key.text, &text))
		host_record_text(library->host, VALUE_BYTES, key.text, text);
	return text;
}

bool library_file_version(struct library *library, char *version, size_t size)
{
	struct link_map *map;
	char path[PATH_MAX];
	const char *suffix = NULL;

	if (library->handle && !dlinfo(library->handle, RTLD_DI_LINKMAP, &map) &&
	    realpath(map->l_name, path))
		suffix = strstr(strrchr(path, '/'), ".so.");
	suffix = library_note_text(library, strfmt("version %s", library->spec->names[0]).text, 0,
				   suffix && strchr(suffix + 4, '.') ? suffix + 4 : NULL);
	if (suffix)
		text_copy(version, size, suffix);
	return suffix;
}
