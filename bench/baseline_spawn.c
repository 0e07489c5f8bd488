/* SPDX-License-Identifier: MIT */
/* The least that a worker costs: starts the program named in its argument, and waits for it. */
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	pid_t child;
	int status;

	if (argc < 2 || posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ))
		return 1;
	return waitpid(child, &status, 0) < 0 || status;
}
