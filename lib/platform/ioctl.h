/* SPDX-License-Identifier: MIT */
/* Requests for file_ioctl(). They are numbered as on Linux for x86 and Arm, whatever we run on. */
#pragma once

#define IOCTL_WRITES 1UL
#define IOCTL_READS 2UL

#define IOCTL_REQUEST(direction, group, number, type)                                              \
	((direction) << 30 | (unsigned long)sizeof(type) << 16 | (unsigned long)(group) << 8 |     \
	 (unsigned long)(number))

#define IOCTL_R(group, number, type) IOCTL_REQUEST(IOCTL_READS, group, number, type)
#define IOCTL_W(group, number, type) IOCTL_REQUEST(IOCTL_WRITES, group, number, type)
#define IOCTL_WR(group, number, type) IOCTL_REQUEST(IOCTL_READS | IOCTL_WRITES, group, number, type)
