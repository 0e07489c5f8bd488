/* SPDX-License-Identifier: MIT */
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/linux/confine.h"
#include "unit.h"
#include "util/base.h"
#include "util/error_numbers.h"

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	return remove(path);
}

static void write_file(const char *path, char mark)
{
	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fputc(mark, file);
	fclose(file);
}

/* The file's one character, or a negative errno. */
static int mark_of(int fd)
{
	char mark = 0;

	if (fd < 0)
		return fd;
	assert_int_equal(read(fd, &mark, 1), 1);
	close(fd);
	return mark;
}

TEST(both_ways_of_opening_stay_inside_the_root)
{
	static const struct {
		const char *path;
		int expected;
	} cases[] = {
		{ "/secret", 'i' },	      { "/../secret", 'i' },
		{ "/a/up/secret", 'i' },      { "/a/absolute", 'i' },
		{ "/deep/../file", 'a' },     { "//a/./file", 'a' },
		{ "/a/outside", -ERR_NOENT }, { "/loop", -ERR_LOOP },
		{ "/a/file/x", -ERR_NOTDIR }, { "", -ERR_NOENT },
	};
	char top[] = "/tmp/accelctl-test-XXXXXX", outside[64];

	assert_non_null(mkdtemp(top));
	assert_int_equal(chdir(top), 0);
	snprintf(outside, sizeof(outside), "%s/secret", top);
	assert_false(mkdir("root", 0700) || mkdir("root/a", 0700) || mkdir("root/a/b", 0700) ||
		     symlink("../../../..", "root/a/up") || symlink("/secret", "root/a/absolute") ||
		     symlink(outside, "root/a/outside") || symlink("a/b", "root/deep") ||
		     symlink("loop", "root/loop"));
	write_file("secret", 'o');
	write_file("root/secret", 'i');
	write_file("root/a/file", 'a');

	int root = open("root", O_RDONLY | O_DIRECTORY);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(mark_of(open_in_root(root, cases[i].path, O_RDONLY)),
				 cases[i].expected);
		assert_int_equal(mark_of(open_by_walking(root, cases[i].path, O_RDONLY)),
				 cases[i].expected);
	}

	char target[8] = "";
	int link = open_by_walking(root, "/deep", O_PATH | O_NOFOLLOW);

	assert_int_equal(readlinkat(link, "", target, sizeof(target)), 3);
	assert_int_equal(link, root + 1);
	close(link);
	close(root);
	nftw(top, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(both_ways_of_opening_stay_inside_the_root),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
