/* SPDX-License-Identifier: MIT */
/*
 * As LD_AUDIT, this writes a line to the file $NVML_CALL_LOG for each call into NVML. A preloaded
 * library would not do, since callers find NVML's functions with dlsym().
 */
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* NVML's functions take integers and pointers only, and no more than these. */
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h
typedef long function(PARAMETERS);

#define MAX_FUNCTIONS 1000

static struct {
	const char *name;
	function *real;
} functions[MAX_FUNCTIONS];
static atomic_uint function_count;

/* Opened each time, since a worker closes the descriptors that it does not know. */
static function *log_call(unsigned index)
{
	const char *path = getenv("NVML_CALL_LOG"), *name = functions[index].name;
	struct iovec line[] = { { (void *)name, strlen(name) }, { "\n", 1 } };
	int fd = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;

	if (fd < 0 || writev(fd, line, 2) < 0)
		perror("cannot log a call to $NVML_CALL_LOG");
	if (fd >= 0)
		close(fd);
	return functions[index].real;
}

/* clang-format off */
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define HUNDRED(X, n) TEN(X, n##0) TEN(X, n##1) TEN(X, n##2) TEN(X, n##3) TEN(X, n##4) \
	TEN(X, n##5) TEN(X, n##6) TEN(X, n##7) TEN(X, n##8) TEN(X, n##9)
#define THOUSAND(X) HUNDRED(X, 10) HUNDRED(X, 11) HUNDRED(X, 12) HUNDRED(X, 13) HUNDRED(X, 14) \
	HUNDRED(X, 15) HUNDRED(X, 16) HUNDRED(X, 17) HUNDRED(X, 18) HUNDRED(X, 19)
#define DEFINE(n) \
	static long wrapper_##n(PARAMETERS) { return log_call((n) - 1000)(a, b, c, d, e, f, g, h); }
#define POINT_TO(n) wrapper_##n,
/* clang-format on */

THOUSAND(DEFINE)

static function *const wrappers[MAX_FUNCTIONS] = { THOUSAND(POINT_TO) };

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
 */
unsigned la_version(unsigned version)
{
	return version < LAV_CURRENT ? version : LAV_CURRENT;
}

unsigned la_objopen(struct link_map *object, Lmid_t space, uintptr_t *cookie)
{
	(void)space, (void)cookie;
	return strstr(object->l_name, "libnvidia-ml.so") ? LA_FLG_BINDTO : LA_FLG_BINDFROM;
}

uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned number, uintptr_t *from, uintptr_t *to,
		       unsigned *flags, const char *name)
{
	(void)number, (void)flags;
	if (*from == *to || strncmp(name, "nvml", 4) != 0)
		return symbol->st_value;

	unsigned index = function_count++;

	if (index >= MAX_FUNCTIONS)
		return symbol->st_value;
	functions[index].name = name;
	functions[index].real = (function *)symbol->st_value;
	return (uintptr_t)wrappers[index];
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter) */
