/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/kfd.h"

#include "model/pci_address.h"
#include "util/error_numbers.h"
#include "util/text.h"

static uint64_t property(const char *properties, const char *key, uint64_t fallback)
{
	char value[32];

	text_to_u64(text_find_value(properties, key, ' ', value, sizeof(value)), 10, &fallback);
	return fallback;
}

static int small_property(const char *properties, const char *key)
{
	uint64_t value = property(properties, key, 0);

	return value && value <= INT32_MAX ? (int)value : -1;
}

/* local_mem_size is nearly always 0; the bank has the figure. */
static int64_t read_memory(const struct directory *node)
{
	char buffer[SYSFS_PAGE_SIZE];
	const char *bank = sysfs_text(node, "mem_banks/0/properties", buffer, sizeof(buffer));

	return memory_size_or_unknown(property(bank, "size_in_bytes", 0));
}

static void read_node(struct kfd_topology *topology, const struct directory *node, int number)
{
	char buffer[SYSFS_PAGE_SIZE];
	struct path path = directory_path(node, "properties");

	set_operation(node->sink, path.text);

	ptrdiff_t length = host_read(node->host, path.text, buffer, sizeof(buffer));

	if (length < 0) {
		topology->some_hidden |= length == -ERR_PERM || length == -ERR_ACCES;
		sysfs_failure(node->sink, path.text, (int)length);
		return;
	}

	const char *properties = text_from_file(buffer, (size_t)length);
	uint64_t location = property(properties, "location_id", UINT64_MAX);
	int64_t address = pci_address_make(property(properties, "domain", 0), location >> 8,
					   location >> 3 & 0x1f, location & 7);

	/* The others are CPUs. */
	if (!property(properties, "simd_count", 0) || address == PCI_ADDRESS_NONE)
		return;

	struct kfd_node *nodes = array_make_room(topology->nodes, topology->count, sizeof(*nodes));

	if (!nodes) {
		emit_no_memory(node->sink);
		return;
	}
	topology->nodes = nodes;
	nodes[topology->count++] = (struct kfd_node){
		.number = number,
		.address = address,
		.unique_id = property(properties, "unique_id", 0),
		.memory = read_memory(node),
		.render_minor = small_property(properties, "drm_render_minor"),
		.target = small_property(properties, "gfx_target_version"),
	};
}

static int compare_numbers(const void *left, const void *right)
{
	const struct kfd_node *a = left, *b = right;

	return (a->number > b->number) - (a->number < b->number);
}

static void read_topology(struct kfd_topology *topology, const struct directory *card)
{
	struct directory all = { .host = card->host, .sink = card->sink, .path = { KFD_NODES } };
	struct name_list list = directory_list(&all, ".", "");

	topology->count = 0;
	topology->some_hidden = false;
	for (size_t i = 0; i < list.count; i++) {
		struct directory node = directory_below(&all, list.names[i]);

		read_node(topology, &node, text_numbered(list.names[i], ""));
	}
	name_list_free(&list);
	if (topology->count)
		qsort(topology->nodes, topology->count, sizeof(*topology->nodes), compare_numbers);
}

static int compare_addresses(const void *left, const void *right)
{
	const struct kfd_node *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

void kfd_find_slot(struct kfd_topology *topology, const struct directory *card, int64_t address,
		   struct kfd_slot *slot)
{
	mutex_lock(&topology->lock);
	if (atomic_exchange(&topology->expired, false))
		read_topology(topology, card);
	slot->count = 0;
	slot->some_hidden = topology->some_hidden;
	for (size_t i = 0; i < topology->count && slot->count < ARRAY_SIZE(slot->nodes); i++)
		if (!((topology->nodes[i].address ^ address) & ~PCI_FUNCTION_MASK))
			slot->nodes[slot->count++] = topology->nodes[i];
	mutex_unlock(&topology->lock);
	qsort(slot->nodes, slot->count, sizeof(*slot->nodes), compare_addresses);
}

int64_t kfd_address_of(struct kfd_topology *topology, int64_t number)
{
	const struct kfd_node wanted = { .number = (int)number }, *node = NULL;

	mutex_lock(&topology->lock);
	if (number >= 0 && number <= INT32_MAX && topology->count)
		node = bsearch(&wanted, topology->nodes, topology->count, sizeof(wanted),
			       compare_numbers);

	int64_t address = node ? node->address : PCI_ADDRESS_NONE;

	mutex_unlock(&topology->lock);
	return address;
}

void kfd_init(struct kfd_topology *topology)
{
	mutex_init(&topology->lock);
	atomic_init(&topology->expired, true);
}

void kfd_expire(struct kfd_topology *topology)
{
	atomic_store(&topology->expired, true);
}

void kfd_release(struct kfd_topology *topology)
{
	mutex_destroy(&topology->lock);
	free(topology->nodes);
}
