// Puts the executions that share a work area in order, without ever waiting on the host.
#pragma once
#include "steps/engine.h"

skfft_status turnstile_create(const Device *device, Turnstile **turnstile);
void turnstile_destroy(const Device *device, Turnstile *turnstile);
skfft_status turnstile_enter(const Device *device, Turnstile *turnstile, void *stream, void **area,
                             size_t bytes);
skfft_status turnstile_leave(const Device *device, Turnstile *turnstile, void *stream);
