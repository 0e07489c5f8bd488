/* SPDX-License-Identifier: MIT */
#include "host/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <string.h>

#include "model/text.h"

struct library *library_open(const char *const *names, char *complaint, size_t size)
{
	for (size_t i = 0; names[i]; i++) {
		/* Lazily, as vendors ship libraries with symbols that nothing defines. */
		void *handle = dlopen(names[i], RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
		const char *why = dlerror();

		if (handle)
			return handle;
		if (!i)
			text_copy(complaint, size, why ? why : names[i]);
	}
	return NULL;
}

void library_bind(struct library *library, const struct library_symbol *symbols, size_t count,
		  void *table)
{
	for (size_t i = 0; i < count; i++) {
		void *address = dlsym(library, symbols[i].name);

		memcpy((char *)table + symbols[i].offset, &address, sizeof(address));
	}
}

bool library_file_version(struct library *library, char *version, size_t size)
{
	struct link_map *map;
	char path[PATH_MAX];

	if (dlinfo(library, RTLD_DI_LINKMAP, &map) || !realpath(map->l_name, path))
		return false;

	const char *suffix = strstr(strrchr(path, '/'), ".so.");

	if (!suffix || !strchr(suffix + 4, '.'))
		return false;
	text_copy(version, size, suffix + 4);
	return true;
}
