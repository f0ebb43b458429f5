#include "classic/several/team.h"

#include "api/api.h"
#include "cuda/peers.h"
#include "math/integer.h"
#include "support/error.h"

skfft_status team_device(int ordinal, skfft_device *which) {
    const Engine *engine = NULL;
    TRY(device_default_engine(&engine));
    if (ordinal < 0 || ordinal >= MAX_PARTS)
        return fail(SKFFT_NO_DEVICE, "there is no device %d", ordinal);
    *which = engine == &cpu_engine ? SKFFT_CPU : SKFFT_GPU + ordinal;
    return SKFFT_OK;
}

// The CPU finishes each call before it returns, so it needs no ordering.
static bool on_gpus(const Team *team) {
    return team->members[0].which != SKFFT_CPU;
}

static Queue queue_of(const Member *member) {
    return (Queue){&member->device, member->stream};
}

skfft_status team_open(Team *team, int count, const int *ordinals) {
    for (team->count = 0; team->count < count;) {
        Member *member = &team->members[team->count];
        *member = (Member){.ordinal = ordinals[team->count]};
        TRY(team_device(member->ordinal, &member->which));
        TRY(device_open(&member->device, member->which));
        team->count++;
        TRY(member->device.engine->stream_create(&member->device, &member->stream));
        for (const Member *peer = team->members; on_gpus(team) && peer < member; peer++) {
            TRY(peers_connect(&member->device, &peer->device));
            TRY(peers_connect(&peer->device, &member->device));
        }
    }
    return SKFFT_OK;
}

void team_close(Team *team) {
    for (Member *member = team->members; member < team->members + team->count; member++) {
        if (member->stream)
            member->device.engine->stream_destroy(&member->device, member->stream);
        member->device.engine->close(&member->device);
    }
}

static skfft_status all_follow(const Team *team, Queue leader) {
    for (int i = 0; on_gpus(team) && i < team->count; i++)
        TRY(peers_follow(queue_of(&team->members[i]), leader));
    return SKFFT_OK;
}

static skfft_status follow_all(const Team *team, Queue follower) {
    for (int i = 0; on_gpus(team) && i < team->count; i++)
        TRY(peers_follow(follower, queue_of(&team->members[i])));
    return SKFFT_OK;
}

// Going through one member takes two events for each device, where all pairs would take the square.
static skfft_status meet(const Team *team) {
    TRY(follow_all(team, queue_of(team->members)));
    return all_follow(team, queue_of(team->members));
}

// Without a stream there is nothing to do: the members' streams follow their devices' default ones.
skfft_status team_begin(const Team *team, void *stream) {
    return stream ? all_follow(team, (Queue){NULL, stream}) : SKFFT_OK;
}

skfft_status team_end(const Team *team, void *stream, skfft_status status) {
    if (stream && status == SKFFT_OK)
        status = follow_all(team, (Queue){NULL, stream});
    if (stream && status == SKFFT_OK)
        return SKFFT_OK;
    for (const Member *member = team->members; member < team->members + team->count; member++) {
        skfft_status waited = member->device.engine->synchronize(&member->device, member->stream);
        status = status != SKFFT_OK ? status : waited;
    }
    return status;
}

static skfft_status copy_rows(const Member *member, Rows rows) {
    if (rows.width == rows.to_pitch && rows.width == rows.from_pitch) {
        rows.width *= rows.count;
        rows.count = 1;
    }
    if (member->which != SKFFT_CPU && rows.count > 1 && rows.to_pitch <= MAX_PITCH &&
        rows.from_pitch <= MAX_PITCH)
        return peers_copy(queue_of(member), &rows);
    for (size_t row = 0; row < rows.count; row++)
        TRY(member->device.engine->copy(&member->device, rows.to + row * rows.to_pitch,
                                        rows.from + row * rows.from_pitch, rows.width, member->stream));
    return SKFFT_OK;
}

static Share common(Share a, Share b) {
    int64_t first = max64(a.first, b.first);
    return (Share){first, min64(a.first + a.count, b.first + b.count) - first};
}

static char *address_in(const Dealt *dealt, const Piece *piece, int64_t row, int64_t byte) {
    return (char *)dealt->data[piece->part] + piece->offset + (row - piece->rows.first) * piece->bytes.count +
           (byte - piece->bytes.first);
}

skfft_status team_redeal(const Team *team, const Dealt *to, const Dealt *from) {
    TRY(meet(team));
    for (int i = 0; i < to->deal.count; i++) {
        for (int turn = 0; turn < from->deal.count; turn++) {
            // Each device starts at a different source, so that no link is asked by all at once.
            const Piece *target = &to->deal.pieces[i];
            const Piece *source = &from->deal.pieces[(target->part + turn) % from->deal.count];
            Share rows = common(target->rows, source->rows);
            Share bytes = common(target->bytes, source->bytes);
            if (rows.count <= 0 || bytes.count <= 0)
                continue;
            TRY(copy_rows(&team->members[to->on_host ? source->part : target->part],
                          (Rows){address_in(to, target, rows.first, bytes.first),
                                 address_in(from, source, rows.first, bytes.first), target->bytes.count,
                                 source->bytes.count, bytes.count, rows.count}));
        }
    }
    return meet(team);
}
