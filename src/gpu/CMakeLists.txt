target_sources(skfft_core PRIVATE
    arguments.c banks.c chain.c cost.c demand.c describe.c ends.c exchange.c factoring.c items.c kernel.c
    lengths.c mailbox.c pass.c ptx.c ptx_call.c ptx_line.c ptx_memory.c rader.c radices.c relay.c schedule.c
    shelf.c split.c stages.c tile.c tiling.c turns.c twiddle.c)
