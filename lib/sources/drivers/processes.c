/* SPDX-License-Identifier: MIT */
/* What the kernel's drivers say of processes: DRM's clients, and those of AMD's KFD. */
#include <errno.h>

#include "model/fdinfo.h"
#include "model/pci_address.h"
#include "model/process_reply.h"
#include "model/text.h"
#include "sources/drivers/amdgpu.h"

#define KFD_PROCESSES "/sys/class/kfd/kfd/proc"
#define LARGEST_FDINFO 16384

static int64_t hash(const char *name)
{
	uint32_t sum = 2166136261U;

	for (; *name; name++)
		sum = (sum ^ (unsigned char)*name) * 16777619U;
	return sum;
}

static void emit_engine(struct sink *sink, const struct fdinfo_engine *engine)
{
	bool is_timed = engine->nanoseconds >= 0;

	emit_reply(sink,
		   (struct reply){
			   REPLY_ENGINE,
			   .numbers = {
				   [ENGINE_NAME] = hash(engine->name),
				   [ENGINE_BUSY] = is_timed ? engine->nanoseconds : engine->cycles,
				   [ENGINE_CLOCK] = is_timed ? -1 : engine->total_cycles,
				   [ENGINE_CAPACITY] = engine->capacity,
				   [ENGINE_COMPUTES] = text_equal(engine->name, "compute") ||
						       text_equal(engine->name, "ccs"),
			   } });
}

/* A failure is no problem: descriptors are closed at any moment. */
static void read_client(struct card *card, int64_t descriptor)
{
	struct path path = path_of("/proc/%d/fdinfo/%d", (int)(descriptor >> 32),
				   (int)(descriptor & INT32_MAX));
	struct host *host = card->directory.host;
	struct sink *sink = card_sink(card);
	char text[LARGEST_FDINFO];
	struct fdinfo info;

	announce(sink, path.text);

	ssize_t length = host_read(host, path.text, text, sizeof(text));

	text[length < 0 ? 0 : length] = '\0';
	if (!fdinfo_parse(text, &info))
		return;
	emit_reply(sink,
		   (struct reply){ REPLY_CLIENT,
				   .numbers = {
					   [CLIENT_DESCRIPTOR] = descriptor,
					   [CLIENT_ID] = info.client,
					   [CLIENT_DEVICE_MEMORY] = info.device_memory,
					   [CLIENT_HOST_MEMORY] = info.host_memory,
					   [CLIENT_PASID] = info.pasid,
					   [CLIENT_TIME] = (int64_t)host_time_of(host, path.text),
				   } });
	for (size_t i = 0; i < info.engine_count; i++)
		emit_engine(sink, &info.engines[i]);
}

void drm_inquire_clients(struct card *card, const struct inquiry *inquiry)
{
	for (size_t i = 0; i < ARRAY_SIZE(inquiry->numbers) && inquiry->numbers[i]; i++)
		read_client(card, inquiry->numbers[i]);
}

/* -1 if it cannot be read, as when the process has just ended. */
static int64_t read_number(struct card *card, struct path path)
{
	char text[SYSFS_LINE_SIZE];
	int64_t number;

	announce(card_sink(card), path.text);

	ssize_t length = host_read(card->directory.host, path.text, text, sizeof(text));

	return length >= 0 && text_to_i64(text_from_file(text, (size_t)length), &number) &&
			       number >= 0
		       ? number
		       : -1;
}

/* A process has a file for every GPU that it could use, so only memory shows that it does. */
static bool emit_kfd_node(struct card *card, const struct kfd_node *node,
			  const struct name_list *pids)
{
	long long gpu = read_number(card, path_of(KFD_NODES "/%d/gpu_id", node->number));

	card_sink(card)->partition = (int)(node->address & PCI_FUNCTION_MASK);
	for (size_t i = 0; gpu > 0 && i < pids->count; i++) {
		int pid = text_numbered(pids->names[i], "");
		int64_t memory =
			read_number(card, path_of(KFD_PROCESSES "/%d/vram_%lld", pid, gpu));

		if (memory > 0)
			emit_reply(card_sink(card),
				   (struct reply){
					   REPLY_PROCESS,
					   .numbers = {
						   [PROCESS_PID] = pid,
						   [PROCESS_MEMORY] = memory,
						   [PROCESS_UTILIZATION] = -1,
						   [PROCESS_COMPUTES] = true,
						   [PROCESS_PASID] = read_number(
							   card,
							   path_of(KFD_PROCESSES "/%d/pasid", pid)),
					   } });
	}
	card_sink(card)->partition = WHOLE_DEVICE;
	return gpu > 0;
}

void amdgpu_inquire_processes(struct card *card)
{
	struct name_list pids = { 0 };
	struct kfd_slot slot;

	amdgpu_find_kfd_nodes(card, &slot);
	announce(card_sink(card), KFD_PROCESSES);

	int result =
		slot.count ? host_list(card->directory.host, KFD_PROCESSES, "", &pids) : -ENOENT;
	bool told = !result;

	if (result == -ENOMEM)
		emit_no_memory(card_sink(card));
	for (size_t i = 0; !result && i < slot.count; i++)
		told &= emit_kfd_node(card, &slot.nodes[i], &pids);
	if (told)
		emit_reply(card_sink(card), (struct reply){ .kind = REPLY_ALL_TOLD });
	name_list_free(&pids);
}
