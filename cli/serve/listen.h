/* SPDX-License-Identifier: MIT */
/* The listening socket. */
#pragma once

#include "common/cli.h"

/* Binds "ADDRESS:PORT" without blocking. Prints an error if it fails. */
enum exit_status listen_on(const char *text, int *fd);

/* Says where it is, which for port 0 nobody else knows. */
void listen_print_address(int fd);
