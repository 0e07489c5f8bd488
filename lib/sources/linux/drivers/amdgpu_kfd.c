/* SPDX-License-Identifier: MIT */
/* Which of KFD's nodes belong to a card. */
#include "model/pci_address.h"
#include "sources/linux/drivers/amdgpu.h"

/* Keeps the slot's nodes that are this card's: a function that really exists is another card. */
void amdgpu_find_kfd_nodes(struct card *card, struct kfd_slot *slot)
{
	size_t kept = 0;

	kfd_find_slot(&card->drivers->kfd, &card->directory, card->bus.address, slot);
	for (size_t i = 0; i < slot->count; i++) {
		int64_t address = slot->nodes[i].address;

		if (address == card->bus.address ||
		    (!(card->bus.address & PCI_FUNCTION_MASK) && !card_count_peers(card, address)))
			slot->nodes[kept++] = slot->nodes[i];
	}
	slot->count = kept;
}
