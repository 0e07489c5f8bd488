/* SPDX-License-Identifier: MIT */
#include "model/xid.h"

#include "util/base.h"

#define NONE ACCEL_RESPONSE_NONE
#define RESTART ACCEL_RESPONSE_RESTART_APPLICATION
#define INVESTIGATE ACCEL_RESPONSE_INVESTIGATE
#define RESET ACCEL_RESPONSE_RESET_DEVICE
#define REBOOT ACCEL_RESPONSE_REBOOT_HOST

static const struct xid xids[] = {
	{ 13, RESTART, "graphics engine exception" },
	{ 31, RESTART, "page fault in GPU memory" },
	{ 43, NONE, "a channel was stopped after an application's fault" },
	/* It follows any killed job too; an error that caused it has an event of its own. */
	{ 45, NONE, "clean-up after an earlier error or a killed job" },
	{ 48, INVESTIGATE, "double-bit ECC error" },
	{ 62, RESET, "an internal microcontroller halted" },
	{ 63, NONE, "a memory row was remapped" },
	{ 64, RESET, "a memory row could not be remapped" },
	{ 68, RESTART, "video decoder exception" },
	{ 74, INVESTIGATE, "NVLink error" },
	{ 79, REBOOT, "the GPU has fallen off the bus" },
	{ 92, NONE, "frequent single-bit ECC errors" },
	{ 94, RESTART, "contained memory error" },
	{ 95, RESET, "uncontained memory error" },
	{ 109, RESET, "a context switch timed out" },
	{ 119, RESET, "the GPU's system processor (GSP) timed out" },
	{ 120, RESET, "error in the GPU's system processor (GSP)" },
	{ 121, NONE, "corrected error on the chip-to-chip link" },
	{ 140, RESET, "unrecovered ECC error" },
	{ 143, RESET, "the GPU failed to initialise" },
	{ 144, INVESTIGATE, "NVLink error" },
	{ 145, INVESTIGATE, "NVLink error" },
	{ 149, INVESTIGATE, "NVLink error" },
	{ 150, INVESTIGATE, "NVLink error" },
	{ 154, INVESTIGATE, "the driver has changed the recovery action that it asks for" },
};

const struct xid *xid_find(int64_t code)
{
	static const struct xid unknown = { .code = 0,
					    .response = INVESTIGATE,
					    .meaning = "see NVIDIA's catalogue of XIDs" };

	for (size_t i = 0; i < ARRAY_SIZE(xids); i++)
		if (xids[i].code == code)
			return &xids[i];
	return &unknown;
}
