/* SPDX-License-Identifier: MIT */
/* The processes that compute on an AMD card, from KFD. */

#include "model/pci_address.h"
#include "model/process_reply.h"
#include "sources/linux/drivers/amdgpu.h"
#include "util/error_numbers.h"
#include "util/text.h"

#define KFD_PROCESSES "/sys/class/kfd/kfd/proc"

/* -1 if it cannot be read, as when the process has just ended. */
static int64_t read_number(struct card *card, struct path path)
{
	char text[SYSFS_LINE_SIZE];
	int64_t number;
	ptrdiff_t length = card_read(card, path.text, text, sizeof(text));

	if (length < 0 || !text_to_i64(text_from_file(text, (size_t)length), &number))
		return -1;
	return number < 0 ? -1 : number;
}

/* A process has a file for every GPU that it could use, so only memory shows that it does. */
static bool emit_processes(struct card *card, const struct kfd_node *node,
			   const struct name_list *pids)
{
	long long gpu = read_number(card, path_of(KFD_NODES "/%d/gpu_id", node->number));

	card_sink(card)->partition = (int)(node->address & PCI_FUNCTION_MASK);
	for (size_t i = 0; gpu > 0 && i < pids->count; i++) {
		int pid = text_numbered(pids->names[i], "");
		int64_t memory =
			read_number(card, path_of(KFD_PROCESSES "/%d/vram_%lld", pid, gpu));

		if (memory <= 0)
			continue;

		struct process_report process = {
			.pid = pid,
			.memory = memory,
			.pasid = read_number(card, path_of(KFD_PROCESSES "/%d/pasid", pid)),
			.utilization = -1,
			.origin = PROCESS_FROM_QUEUES,
			.computes = true,
		};

		emit_process(card_sink(card), process);
	}
	card_sink(card)->partition = WHOLE_DEVICE;
	return gpu > 0;
}

void amdgpu_processes(struct card *card)
{
	struct name_list pids = { 0 };
	struct kfd_slot slot;

	amdgpu_find_kfd_nodes(card, &slot);
	set_operation(card_sink(card), KFD_PROCESSES);

	int result =
		slot.count ? host_list(card->directory.host, KFD_PROCESSES, "", &pids) : -ERR_NOENT;
	bool complete = !result;

	if (result == -ERR_NOMEM)
		emit_no_memory(card_sink(card));
	for (size_t i = 0; !result && i < slot.count; i++)
		complete &= emit_processes(card, &slot.nodes[i], &pids);
	if (complete)
		emit_reply(card_sink(card), (struct reply){ .kind = REPLY_COMPUTE_COMPLETE });
	name_list_free(&pids);
}
