/* SPDX-License-Identifier: MIT */
/* The values of a record's "stall". They read like messages, but released ones never change. */
#include "capture/capture.h"

static const struct stall_name {
	const char *text;
	enum fault_kind kind;
	bool has_number; /* after the text */
} names[] = {
	{ .kind = FAULT_TIMEOUT, .text = "timeout" },
	{ .kind = FAULT_SIGSEGV, .text = "crashed with SIGSEGV" },
	{ .kind = FAULT_SIGBUS, .text = "crashed with SIGBUS" },
	{ .kind = FAULT_SIGILL, .text = "crashed with SIGILL" },
	{ .kind = FAULT_SIGFPE, .text = "crashed with SIGFPE" },
	{ .kind = FAULT_SIGABRT, .text = "crashed with SIGABRT" },
	{ .kind = FAULT_SIGTRAP, .text = "crashed with SIGTRAP" },
	{ .kind = FAULT_CALLED_EXIT, .text = "called exit()" },
	{ .kind = FAULT_THREAD_STOPPED, .text = "stopped" },
	{ .kind = FAULT_PROCESS_EXITED,
	  .text = "the worker exited with status ",
	  .has_number = true },
	{ .kind = FAULT_PROCESS_KILLED,
	  .text = "the worker was killed by signal ",
	  .has_number = true },
	{ .kind = FAULT_PROCESS_ENDED, .text = "the worker ended" },
};

_Static_assert(ARRAY_SIZE(names) == FAULT_KIND_COUNT - 1, "every fault has a stored name");

struct strbuf stall_format(struct fault fault)
{
	for (const struct stall_name *name = names; name < names + ARRAY_SIZE(names); name++) {
		if (name->kind != fault.kind)
			continue;
		if (name->has_number)
			return strfmt("%s%d", name->text, fault.number);
		return strfmt("%s", name->text);
	}
	return strfmt("stopped");
}

struct fault stall_parse(const char *text)
{
	for (const struct stall_name *name = names; name < names + ARRAY_SIZE(names); name++) {
		int number = name->has_number ? text_numbered(text, name->text) : -1;

		if (number >= 0)
			return (struct fault){ .kind = name->kind, .number = number };
		if (!name->has_number && text_equal(text, name->text))
			return (struct fault){ .kind = name->kind };
	}
	return (struct fault){ .kind = FAULT_THREAD_STOPPED };
}
