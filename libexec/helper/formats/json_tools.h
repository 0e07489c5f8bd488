/* SPDX-License-Identifier: MIT */
/* The parsers that json.c chooses from. */
#pragma once

#include "json_member.h"

/* Each is given a list of at most MAX_DEVICES objects. */
bool amd_smi_read(struct reader *reader, const json_t *entries);
bool neuron_ls_read(struct reader *reader, const json_t *document, const json_t *entries);
bool tt_smi_read(struct reader *reader, const json_t *document, const json_t *entries);
