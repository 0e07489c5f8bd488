/* SPDX-License-Identifier: MIT */
/* Compile-time comparisons of our declarations with a vendor's. */
#pragma once

#include <stddef.h>

#define MEMBER(type, member) (((type *)0)->member)

#define SAME_VALUE(ours, theirs) _Static_assert((long long)(ours) == (long long)(theirs), #ours)
#define SAME_SIZE(ours, theirs)                                                                    \
	_Static_assert(sizeof(ours) == sizeof(theirs) && _Alignof(ours) == _Alignof(theirs), #ours)

#define SAME_FUNCTION(name, type)                                                                  \
	_Static_assert(__builtin_types_compatible_p(__typeof__(name), type), #name)

#define SAME_PLACE(ours, our_member, theirs, their_member)                                         \
	_Static_assert(offsetof(ours, our_member) == offsetof(theirs, their_member),               \
		       #ours "." #our_member)

/* An enumeration is compatible with the integer type that holds it, so ours may be that integer. */
#define SAME_MEMBER(ours, our_member, theirs, their_member)                                        \
	SAME_PLACE(ours, our_member, theirs, their_member);                                        \
	_Static_assert(sizeof(MEMBER(ours, our_member)) == sizeof(MEMBER(theirs, their_member)),   \
		       #ours "." #our_member)
