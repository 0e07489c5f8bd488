/* SPDX-License-Identifier: MIT */
/* A product's model: its name less the brand, the form factor and the size of its memory. */
#pragma once

struct model_name {
	char text[64];
};

/*
 * The same for every spelling of a product: "NVIDIA A100-SXM4-80GB", "GRID A100D-40C" and Slurm's
 * "a100" all give "A100". It is empty for a name that fits several products or none, such as a
 * chip's code name. The vendor is as in JSON, and may be NULL.
 */
struct model_name model_from_name(const char *vendor, const char *name);
