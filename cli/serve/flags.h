/* SPDX-License-Identifier: MIT */
/* The flags of 'serve', which accelctl must know in order to hand it its command line. */
#pragma once

/* clang-format off */
#define SERVE_FLAGS                                                                                \
	{ "--interval", true }, { "--listen", true }, { "--dcgm-names", false },                   \
	{ "--textfile", true }, { "--per-process", false }, { "--release-for", true },             \
	{ "--client-timeout", true }
/* clang-format on */
