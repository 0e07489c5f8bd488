/* SPDX-License-Identifier: MIT */
/* A session's end of the conversation with its worker. A failure here fails the session. */
#pragma once

#include "context/session.h"

bool remote_start(struct session *session);

/* Each moves what it can without blocking. */
void remote_send(struct session *session);
void remote_receive(struct session *session);

/* Hangs up, at which the worker ends. It is reaped later. */
void remote_stop(struct session *session);
