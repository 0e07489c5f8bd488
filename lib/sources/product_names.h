/* SPDX-License-Identifier: MIT */
/* Names of the products that clusters use, since a machine's id files are often older than they. */
#pragma once

/* NULL if the PCI ids are not among them. */
const char *product_name(int vendor, int device);
