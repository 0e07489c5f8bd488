/* SPDX-License-Identifier: MIT */
/*
 * A layout describes a C structure, so that it can be recorded as plain values. Each member is a
 * letter, which a number before it repeats; a capital is an input, and goes into the call's key.
 *
 *   b w u q   unsigned, of 8, 16, 32 and 64 bits     i  int     l  unsigned long     d  double
 *   h  a vendor's handle      p  a pointer to skip     _  64 bits to skip
 *   Nt Nz Nx  N bytes of text, of text that a capture masks, and of anything
 *   N<...>    N structures, each with a 64-bit member
 *   (...)     a pointer to a structure, or NULL; [...] is one that is held in 64 bits
 *
 * A capture stores each integer as a 64-bit value, with no width or padding. So a recorded `long`
 * has the range of the described machine's: 64 bits in a version 1 capture of LP64 Linux. In memory
 * "l" is this build's `long`, and where that is narrower, a replay keeps the low 32 bits.
 */
#pragma once

#include "model/capture_entry.h"
#include "platform/platform.h"

/* A handle is an address, so a recording names it after the call that first returned it. */
struct handle_names {
	struct mutex lock;
	struct handle_name {
		const void *handle;
		uint32_t name;
	} * items;
	size_t count;
};

enum layout_pass {
	LAYOUT_KEY,
	LAYOUT_RECORD,
	LAYOUT_REPLAY,
};

struct layout_walk {
	enum layout_pass pass;
	struct buffer *key;
	struct buffer *recorded;
	struct value_reader replayed;
	struct handle_names *handles; /* NULL in a replay, where a handle is its name */
	size_t pending_zeros;	      /* those at the very end are left out */
};

/*
 * Goes through one structure, whose layout ends at a space or a closing bracket. Returns its size.
 */
size_t layout_walk(struct layout_walk *walk, const char *layout, void *memory);

/* One member of 't', 'z' or 'x'. */
void layout_walk_bytes(struct layout_walk *walk, char letter, char *memory, size_t size);
