/* SPDX-License-Identifier: MIT */
/* The baseline for a listing: lists the PCI bus, and reads the files named in its arguments. */
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char bytes[4096];
	DIR *bus = argc > 1 && !chdir(argv[1]) ? opendir("sys/bus/pci/devices") : NULL;

	if (!bus)
		return 1;
	while (readdir(bus))
		continue;
	closedir(bus);
	for (int i = 2; i < argc; i++) {
		/* A name after "@" is a link. */
		if (*argv[i] == '@') {
			if (readlink(argv[i] + 1, bytes, sizeof(bytes)) < 0)
				return 1;
			continue;
		}

		int fd = open(argv[i], O_RDONLY);

		if (fd < 0 || read(fd, bytes, sizeof(bytes)) < 0)
			return 1;
		close(fd);
	}
	return 0;
}
