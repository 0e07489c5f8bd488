/* SPDX-License-Identifier: MIT */
/* What becomes of tasks that miss their deadline, and of their worker. */
#pragma once

#include "session/session.h"

/* The deadline has passed: the tasks that are left time out, as hung or as slow. */
void session_expire(struct session *session);

/* Tasks that were left as slow are hung, once none of their calls has returned for a timeout. */
void session_check_slow_tasks(struct session *session);
