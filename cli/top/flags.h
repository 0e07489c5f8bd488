/* SPDX-License-Identifier: MIT */
/* The flags of 'top', which accelctl must know in order to hand it its command line. */
#pragma once

/* clang-format off */
#define TOP_FLAGS { "--interval", true }
/* clang-format on */
