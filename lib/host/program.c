/* SPDX-License-Identifier: MIT */
#include "host/program.h"

#include <string.h>

#include "build_config.h"

bool program_find(const char *name, struct path *found)
{
	static const char *const places[] = { "libexec", "../libexec", BINDIR_TO_PREFIX WORKER_DIR,
					      LIBDIR_TO_PREFIX WORKER_DIR, NULL };
	struct own_file program = { .name = name,
				    .places = places,
				    .installed = INSTALLED_WORKER_DIR };

	return own_file_find(&program, found->text, sizeof(found->text));
}

bool program_find_demos(struct path *found)
{
	static const char *const places[] = { BINDIR_TO_PREFIX DATA_DIR, LIBDIR_TO_PREFIX DATA_DIR,
					      ".", "..", NULL };
	struct own_file demos = { .name = "demos",
				  .is_directory = true,
				  .places = places,
				  .installed = INSTALLED_DATA_DIR };

	return own_file_find(&demos, found->text, sizeof(found->text));
}

bool program_find_beside(const char *other, const char *name, struct path *found)
{
	const char *slash = other ? strrchr(other, '/') : NULL;

	if (slash)
		*found = path_of("%.*s/%s", (int)(slash - other), other, name);
	return slash && file_is_executable(found->text);
}
