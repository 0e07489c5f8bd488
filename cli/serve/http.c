/* SPDX-License-Identifier: MIT */
#include "http.h"

#include <string.h>
#include <strings.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"
#define METRICS_TEXT "text/plain; version=0.0.4; charset=utf-8"

#define OK "200 OK"
#define BAD_REQUEST "400 Bad Request"
#define NOT_FOUND "404 Not Found"
#define NOT_ALLOWED "405 Method Not Allowed"
#define HAS_BODY "413 Content Too Large"
#define TOO_LONG "431 Request Header Fields Too Large"
#define UNAVAILABLE "503 Service Unavailable"

struct request {
	const char *path;
	bool wants_body, closes;
};

/* Up to and with the empty line that ends the headers; 0 if it has not come. */
static size_t request_size(const char *bytes, size_t size)
{
	for (size_t i = 1; i < size; i++)
		if (bytes[i] == '\n' && (bytes[i - 1] == '\n' ||
					 (i > 1 && bytes[i - 1] == '\r' && bytes[i - 2] == '\n')))
			return i + 1;
	return 0;
}

static char *next_line(char **rest)
{
	char *line = strsep(rest, "\n");
	size_t length = line ? strlen(line) : 0;

	if (length && line[length - 1] == '\r')
		line[length - 1] = '\0';
	return line;
}

/* These return the status that refuses the request, or NULL. */
static const char *parse_first_line(struct request *request, char *line)
{
	const char *method = strsep(&line, " ");
	char *target = strsep(&line, " ");

	if (!line || (strcmp(line, "HTTP/1.1") != 0 && strcmp(line, "HTTP/1.0") != 0))
		return BAD_REQUEST;
	request->closes = !strcmp(line, "HTTP/1.0");
	request->wants_body = strcmp(method, "HEAD") != 0;
	if (request->wants_body && strcmp(method, "GET") != 0)
		return NOT_ALLOWED;
	target[strcspn(target, "?")] = '\0';

	/* A proxy may send the whole URL. */
	request->path = strncmp(target, "http://", 7) ? target : strchr(target + 7, '/');
	return request->path && *request->path == '/' ? NULL : BAD_REQUEST;
}

static const char *parse_header(struct request *request, char *line)
{
	const char *name = strsep(&line, ":");

	if (!line || !*name || strpbrk(name, " \t"))
		return BAD_REQUEST;
	if (!strcasecmp(name, "Transfer-Encoding") ||
	    (!strcasecmp(name, "Content-Length") && line[strspn(line, " \t0")]))
		return HAS_BODY;
	if (!strcasecmp(name, "Connection") && strcasestr(line, "close"))
		request->closes = true;
	return NULL;
}

static const char *parse(struct request *request, char *bytes, size_t size)
{
	if (memchr(bytes, '\0', size))
		return BAD_REQUEST;
	bytes[size - 1] = '\0';
	bytes += strspn(bytes, "\r\n");

	const char *error_status = parse_first_line(request, next_line(&bytes));

	for (char *line; !error_status && (line = next_line(&bytes)) && *line;)
		error_status = parse_header(request, line);
	return error_status;
}

static void respond(struct response *response, const struct request *request, const char *status,
		    const char *type)
{
	struct iovec *body = &response->unsent[1];
	int size = snprintf(response->head, sizeof(response->head),
			    "HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
			    "Allow: GET, HEAD\r\n%s\r\n",
			    status, type, body[0].iov_len + body[1].iov_len,
			    request->closes ? "Connection: close\r\n" : "");

	response->unsent[0] = (struct iovec){ .iov_base = response->head, .iov_len = (size_t)size };
	response->closes = request->closes;
	if (!request->wants_body)
		body[0].iov_len = body[1].iov_len = 0;
}

/* The line must outlive the response. */
static void respond_with_line(struct response *response, const struct request *request,
			      const char *status, const char *line)
{
	response->unsent[1] = (struct iovec){ .iov_base = (char *)line, .iov_len = strlen(line) };
	response->unsent[2] = (struct iovec){ .iov_base = "\n", .iov_len = 1 };
	respond(response, request, status, PLAIN_TEXT);
}

static void route(struct response *response, const struct request *request,
		  struct metrics_cache *cache)
{
	struct snapshot *snapshot = &response->snapshot;

	if (!strcmp(request->path, "/metrics")) {
		snapshot_take(snapshot, cache);
		for (size_t i = 0; i < ARRAY_SIZE(snapshot->parts); i++)
			response->unsent[1 + i] =
				(struct iovec){ .iov_base = snapshot->parts[i].text,
						.iov_len = snapshot->parts[i].size };
		respond(response, request, OK, METRICS_TEXT);
	} else if (!strcmp(request->path, "/healthz")) {
		snapshot_take(snapshot, cache);

		bool healthy =
			snapshot->state == SAMPLER_SAMPLING || snapshot->state == SAMPLER_RELEASED;

		respond_with_line(response, request, healthy ? OK : UNAVAILABLE,
				  healthy ? "ok" : sampler_state_name(snapshot->state));
	} else {
		respond_with_line(response, request, strcmp(request->path, "/") ? NOT_FOUND : OK,
				  "accelctl serves /metrics and /healthz");
	}
}

size_t http_answer(struct response *response, char *bytes, size_t size, struct metrics_cache *cache)
{
	size_t taken = request_size(bytes, size);
	struct request request = { .wants_body = true };

	if (!taken && size < MAX_REQUEST_BYTES)
		return 0;

	const char *error_status = taken ? parse(&request, bytes, taken) : TOO_LONG;

	if (!error_status) {
		route(response, &request, cache);
		return taken;
	}

	/* There is no telling where the next request would start. */
	request.closes = true;
	respond_with_line(response, &request, error_status, error_status);
	return size;
}

void response_release(struct response *response)
{
	snapshot_release(&response->snapshot);
	*response = (struct response){ 0 };
}
