/* SPDX-License-Identifier: MIT */
#include "server.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/message.h"
#include "http.h"

#define MAX_CLIENTS 128
#define ACCEPT_PAUSE_MICROSECONDS 100000

enum phase {
	PHASE_RECEIVING,
	PHASE_SENDING,
	PHASE_CLOSING, /* a close with bytes unread could reset it and lose the answer */
};

struct client {
	struct server *server;
	int fd;
	struct event *readable, *writable, *deadline;
	enum phase phase;
	uint64_t sequence; /* when its present exchange began, among all the server's */
	struct response response;
	size_t received;
	char request[MAX_REQUEST_BYTES];
};

struct server {
	struct event_base *base;
	struct metrics_cache *cache;
	struct event *listener, *pause;
	struct timeval client_timeout;
	uint64_t next_sequence;
	size_t client_count;
	struct client *clients[MAX_CLIENTS];
};

static void drop(struct client *client)
{
	struct server *server = client->server;
	size_t place = 0;

	while (server->clients[place] != client)
		place++;
	server->clients[place] = server->clients[--server->client_count];
	event_free(client->readable);
	event_free(client->writable);
	event_free(client->deadline);
	response_release(&client->response);
	close(client->fd);
	free(client);
}

static void wait_until(struct client *client, struct event *ready)
{
	event_del(ready == client->readable ? client->writable : client->readable);
	event_add(ready, NULL);
}

static void begin_exchange(struct client *client)
{
	client->phase = PHASE_RECEIVING;
	client->sequence = client->server->next_sequence++;
	event_add(client->deadline, &client->server->client_timeout);

	/* A request that has already come waits for the next turn of the loop, behind others'. */
	wait_until(client, client->received ? client->writable : client->readable);
}

static bool would_block(void)
{
	return errno == EAGAIN || errno == EINTR;
}

static void send_more(struct client *client)
{
	struct response *response = &client->response;
	struct msghdr message = { .msg_iov = response->unsent,
				  .msg_iovlen = ARRAY_SIZE(response->unsent) };
	ssize_t result = sendmsg(client->fd, &message, MSG_NOSIGNAL);
	size_t sent = result < 0 ? 0 : (size_t)result, left = 0;

	if (result < 0 && !would_block()) {
		drop(client);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(response->unsent); i++) {
		struct iovec *part = &response->unsent[i];
		size_t step = sent < part->iov_len ? sent : part->iov_len;

		if (step)
			*part = (struct iovec){ .iov_base = (char *)part->iov_base + step,
						.iov_len = part->iov_len - step };
		sent -= step;
		left += part->iov_len;
	}
	if (left) {
		wait_until(client, client->writable);
		return;
	}
	if (response->closes) {
		client->phase = PHASE_CLOSING;
		shutdown(client->fd, SHUT_WR);
		wait_until(client, client->readable);
	} else {
		begin_exchange(client);
	}
	response_release(response);
}

static void try_to_answer(struct client *client)
{
	size_t taken = http_answer(&client->response, client->request, client->received,
				   client->server->cache);

	if (!taken) {
		wait_until(client, client->readable);
		return;
	}
	client->received -= taken;
	memmove(client->request, client->request + taken, client->received);
	client->phase = PHASE_SENDING;
	send_more(client);
}

static void receive_more(struct client *client)
{
	if (client->phase == PHASE_CLOSING)
		client->received = 0;

	ssize_t size = recv(client->fd, client->request + client->received,
			    sizeof(client->request) - client->received, 0);

	if (!size || (size < 0 && !would_block())) {
		drop(client);
	} else if (size > 0 && client->phase == PHASE_RECEIVING) {
		client->received += (size_t)size;
		try_to_answer(client);
	}
}

static void on_client(evutil_socket_t fd, short what, void *data)
{
	struct client *client = data;

	(void)fd;
	if (what & EV_TIMEOUT)
		drop(client);
	else if (what & EV_READ)
		receive_more(client);
	else if (client->phase == PHASE_SENDING)
		send_more(client);
	else
		try_to_answer(client);
}

/* Rejecting new clients instead would let a few idle clients lock Prometheus out. */
static void drop_slowest(struct server *server)
{
	struct client *slowest = server->clients[0];

	for (size_t i = 1; i < server->client_count; i++)
		if (server->clients[i]->sequence < slowest->sequence)
			slowest = server->clients[i];
	drop(slowest);
}

static void add_client(struct server *server, int fd)
{
	struct client *client = check_alloc(calloc(1, sizeof(*client)));
	struct event_base *base = server->base;

	if (server->client_count == MAX_CLIENTS)
		drop_slowest(server);
	server->clients[server->client_count++] = client;
	client->server = server;
	client->fd = fd;
	client->readable =
		check_alloc(event_new(base, fd, EV_READ | EV_PERSIST, on_client, client));
	client->writable =
		check_alloc(event_new(base, fd, EV_WRITE | EV_PERSIST, on_client, client));
	client->deadline = check_alloc(evtimer_new(base, on_client, client));
	begin_exchange(client);
}

/* One per loop iteration, so that a flood cannot evict a client before its request is read. */
static void on_listener(evutil_socket_t listener, short what, void *data)
{
	struct server *server = data;
	int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

	(void)what;
	if (fd >= 0) {
		add_client(server, fd);
	} else if (errno == EMFILE && server->client_count) {
		drop_slowest(server);
	} else if (!would_block() && errno != ECONNABORTED) {
		/* The connection stays queued, and to try again at once would spin. */
		event_del(server->listener);
		event_add(server->pause, &(struct timeval){ .tv_usec = ACCEPT_PAUSE_MICROSECONDS });
	}
}

static void on_pause_over(evutil_socket_t fd, short what, void *listener)
{
	(void)fd;
	(void)what;
	event_add(listener, NULL);
}

struct server *server_new(struct event_base *base, int fd, double client_timeout,
			  struct metrics_cache *cache)
{
	struct server *server = check_alloc(calloc(1, sizeof(*server)));
	int64_t microseconds = (int64_t)(client_timeout * 1e6);

	server->base = base;
	server->cache = cache;
	server->client_timeout =
		(struct timeval){ .tv_sec = (time_t)(microseconds / 1000000),
				  .tv_usec = (suseconds_t)(microseconds % 1000000) };
	server->listener =
		check_alloc(event_new(base, fd, EV_READ | EV_PERSIST, on_listener, server));
	server->pause = check_alloc(evtimer_new(base, on_pause_over, server->listener));
	event_add(server->listener, NULL);
	return server;
}

void server_free(struct server *server)
{
	if (!server)
		return;

	int fd = event_get_fd(server->listener);

	for (size_t i = server->client_count; i--;)
		drop(server->clients[i]);
	event_free(server->pause);
	event_free(server->listener);
	close(fd);
	free(server);
}
