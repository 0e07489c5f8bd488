/* SPDX-License-Identifier: MIT */
/* Our error numbers are Linux's, so errno needs no translation. */
#pragma once

#include <errno.h>

#include "util/error_numbers.h"

#define SAME_NUMBER(name) _Static_assert(ERR_##name == E##name, "E" #name " has another value")

SAME_NUMBER(PERM);
SAME_NUMBER(NOENT);
SAME_NUMBER(INTR);
SAME_NUMBER(IO);
SAME_NUMBER(NXIO);
SAME_NUMBER(2BIG);
SAME_NUMBER(BADF);
SAME_NUMBER(AGAIN);
SAME_NUMBER(NOMEM);
SAME_NUMBER(ACCES);
SAME_NUMBER(BUSY);
SAME_NUMBER(EXIST);
SAME_NUMBER(XDEV);
SAME_NUMBER(NODEV);
SAME_NUMBER(NOTDIR);
SAME_NUMBER(ISDIR);
SAME_NUMBER(INVAL);
SAME_NUMBER(NFILE);
SAME_NUMBER(MFILE);
SAME_NUMBER(NOTTY);
SAME_NUMBER(FBIG);
SAME_NUMBER(ROFS);
SAME_NUMBER(MLINK);
SAME_NUMBER(RANGE);
SAME_NUMBER(NAMETOOLONG);
SAME_NUMBER(NOSYS);
SAME_NUMBER(LOOP);
SAME_NUMBER(NODATA);
SAME_NUMBER(BADMSG);
SAME_NUMBER(NOTSUP);
SAME_NUMBER(TIMEDOUT);
SAME_NUMBER(CANCELED);

/* The result of a system call, or its error. */
static inline int result_or_error(int result)
{
	return result < 0 ? -errno : result;
}
