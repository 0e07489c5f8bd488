/* SPDX-License-Identifier: MIT */
/* Stands in for libFuzzer: runs a target once on each file in a directory. */
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"
#include "util/buffer.h"

static void replay(const char *path)
{
	struct buffer bytes = { 0 };
	FILE *file = fopen(path, "rb");
	char block[4096];

	REQUIRE(file);
	for (size_t size; (size = fread(block, 1, sizeof(block), file));)
		buffer_append(&bytes, block, size);
	REQUIRE(!ferror(file) && !bytes.failed && bytes.data);
	fclose(file);

	/* A copy with no room to spare, so that a sanitizer sees a read past its end. */
	uint8_t *exact = malloc(bytes.size);

	REQUIRE(exact);
	memcpy(exact, bytes.data, bytes.size);
	fprintf(stderr, "%s\n", path);
	LLVMFuzzerTestOneInput(exact, bytes.size);
	free(exact);
	buffer_release(&bytes);
}

int main(int argc, char **argv)
{
	glob_t found;

	REQUIRE(argc == 2 && !chdir(argv[1]) && !glob("*", 0, NULL, &found));
	for (size_t i = 0; i < found.gl_pathc; i++)
		replay(found.gl_pathv[i]);
	globfree(&found);
	return 0;
}
